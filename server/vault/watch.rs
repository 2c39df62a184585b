//! Tells of changes on disk, without help from an editor.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use notify::{Config, EventKindMask, PollWatcher, RecommendedWatcher, RecursiveMode, Watcher as _};
use rustc_hash::FxHashSet;

pub const POLL_INTERVAL: Duration = Duration::from_secs(2);

pub enum Report {
    Changed(Vec<PathBuf>),
    /// Events were dropped, so anything may have changed.
    Overflow,
    /// The system gave no more watches; some folders are polled from now on.
    Polling(String),
}

/// Watches folder by folder, so that ignored trees such as `target` cost no handles.
pub struct Watcher {
    report: Arc<dyn Fn(Report) + Send + Sync>,
    native: notify::Result<RecommendedWatcher>,
    polling: Option<PollWatcher>,
    folders: FxHashSet<PathBuf>,
}

fn forward(report: &Arc<dyn Fn(Report) + Send + Sync>) -> impl Fn(notify::Result<notify::Event>) + use<> {
    let report = report.clone();
    move |event| match event {
        Ok(event) if event.need_rescan() => report(Report::Overflow),
        Ok(event) => report(Report::Changed(event.paths)),
        Err(error) => report(Report::Changed(error.paths)),
    }
}

impl Watcher {
    pub fn new(report: impl Fn(Report) + Send + Sync + 'static) -> Watcher {
        let report: Arc<dyn Fn(Report) + Send + Sync> = Arc::new(report);
        // Without the mask, our own reads would be events.
        let native = RecommendedWatcher::new(
            forward(&report),
            Config::default().with_event_kinds(EventKindMask::CORE),
        );
        Watcher { report, native, polling: None, folders: FxHashSet::default() }
    }

    pub fn watch(&mut self, folder: &Path) {
        if !self.folders.insert(folder.to_owned()) {
            return;
        }
        let cause = match &mut self.native {
            Ok(native) => match native.watch(folder, RecursiveMode::NonRecursive) {
                Err(error) if std::fs::read_dir(folder).is_ok() => error.to_string(),
                Err(_) => return self.folders.retain(|own| own != folder),
                Ok(()) => return,
            },
            Err(error) => error.to_string(),
        };
        if self.polling.is_none() {
            self.polling =
                PollWatcher::new(forward(&self.report), Config::default().with_poll_interval(POLL_INTERVAL))
                    .ok();
            (self.report)(Report::Polling(cause));
        }
        if let Some(polling) = &mut self.polling {
            let _ = polling.watch(folder, RecursiveMode::NonRecursive);
        }
    }

    /// Drops a folder and all under it, so that one made in its place is watched anew.
    pub fn forget(&mut self, root: &Path) {
        for folder in self.folders.extract_if(|folder| folder.starts_with(root)) {
            let _ = self.native.as_mut().map(|native| native.unwatch(&folder));
            let _ = self.polling.as_mut().map(|polling| polling.unwatch(&folder));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_handles_it_says_so_and_polls() {
        let folder = tempfile::tempdir().unwrap();
        let (sender, reports) = std::sync::mpsc::channel();
        let mut watcher = Watcher::new(move |report| drop(sender.send(report)));
        watcher.native = Err(notify::Error::new(notify::ErrorKind::MaxFilesWatch));
        watcher.watch(folder.path());
        assert!(matches!(reports.recv().unwrap(), Report::Polling(cause) if cause.contains("limit")));

        let note = folder.path().join("task-T1-a.md");
        std::fs::write(&note, "").unwrap();
        let mut later = std::iter::from_fn(|| reports.recv_timeout(POLL_INTERVAL * 30).ok());
        assert!(later.any(|report| matches!(report, Report::Changed(paths) if paths.contains(&note))));
    }
}
