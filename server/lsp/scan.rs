//! The background thread that reads the roots, and then reads again what the follower says has changed.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::Instant;

use parking_lot::Mutex;
use tower_lsp::lsp_types::MessageType;

use super::buffer::RELOAD_GRACE;
use super::jobs::{self, Job, LONGEST_WAIT};
use super::workspace::Workspace;
use crate::model::paths::is_markdown;
use crate::vault::{Follower, Listing, POLL_INTERVAL, Update};

/// How many files are indexed under one hold of the lock, so that typing is answered in between.
const BATCH: usize = 256;

struct Scanner<'w> {
    workspace: &'w Workspace,
    follower: Follower,
    /// Open files to look at again once their editor has had time to reload.
    rechecks: VecDeque<(Instant, PathBuf)>,
}

pub fn run(workspace: &Arc<Workspace>, jobs: &Receiver<Job>) {
    let watched = workspace.clone();
    let follower = Follower::new(move || watched.schedule(Job::Disk));
    let mut scanner = Scanner { workspace, follower, rechecks: VecDeque::new() };
    while let Some(batch) = jobs::next_batch(jobs, scanner.rechecks.front().map(|(at, _)| *at)) {
        if catch_unwind(AssertUnwindSafe(|| scanner.work(batch))).is_err() {
            let message = "agent-notes hit a bug while reading notes, so some diagnostics may be missing.";
            workspace.editor.output.show(MessageType::ERROR, message);
            workspace.abandon_indexing();
        }
    }
}

impl Scanner<'_> {
    fn work(&mut self, jobs: Vec<Job>) {
        let (workspace, loader) = (self.workspace, &self.workspace.loader);
        workspace.begin_scan();
        for job in &jobs {
            let Job::Folder(folder) = job else { continue };
            let update = self.follower.set_named(loader, folder, workspace.is_open_folder(folder));
            self.read(update);
        }
        let changes =
            if jobs.contains(&Job::Disk) { self.follower.changes(loader) } else { Some(Update::default()) };
        match changes.filter(|_| !jobs.contains(&Job::Everything)) {
            Some(update) => self.read(update),
            None => {
                let update = self.follower.everything(loader, workspace.roots());
                self.read(update);
                workspace.finish_indexing();
                self.follow_configs();
                workspace.changed.notify_one();
            }
        }
        while let Some((_, path)) = self.rechecks.pop_front_if(|(at, _)| *at <= Instant::now()) {
            workspace.reread(&path);
        }
        if let Some(cause) = self.follower.watcher.polling_cause.take() {
            let message = format!(
                "agent-notes cannot watch more folders ({cause}), so it checks the rest every {} s. Raising the system's limit on file watches ends this.",
                POLL_INTERVAL.as_secs()
            );
            workspace.editor.output.show(MessageType::WARNING, &message);
        }
    }

    fn read(&mut self, Update { folders, files }: Update) {
        let mut open: Vec<_> = self.workspace.buffers.iter().map(|buffer| buffer.key().clone()).collect();
        let is_listed = |path: &PathBuf| folders.iter().any(|listing| path.parent() == Some(&listing.folder));
        open.retain(|path| is_markdown(path) && (files.contains(path) || is_listed(path)));
        if !folders.is_empty() {
            self.index_listings(folders);
            self.follow_configs();
        }
        files.chunks(BATCH).for_each(|files| self.workspace.scan_files(files));
        let due = Instant::now() + RELOAD_GRACE + LONGEST_WAIT;
        self.rechecks.extend(open.into_iter().map(|path| (due, path)));
    }

    fn follow_configs(&mut self) {
        self.follower.watch_configs(&self.workspace.loader);
        self.workspace.publish_configs(self.workspace.loader.config_paths());
    }

    /// These threads are not rayon's, which must never wait for the lock: its holder may be waiting for them.
    fn index_listings(&self, listings: Vec<Listing>) {
        let workspace = self.workspace;
        let thread_count = rayon::current_num_threads().min(listings.len());
        let queue = Mutex::new(listings.into_iter());
        let next = || queue.lock().next();
        let work = || std::iter::from_fn(next).for_each(|listing| workspace.index_listing(&listing));
        std::thread::scope(|threads| {
            for _ in 1..thread_count {
                threads.spawn(work);
            }
            work();
        });
    }
}
