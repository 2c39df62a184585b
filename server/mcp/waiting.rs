//! `wait_for_work`. It runs on a thread of its own, takes no lock, and sleeps until a file changes.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use jiff::Timestamp;

use super::arguments::Wait;
use super::directory::Directory;
use super::reading::{
    as_agent, {self},
};
use super::replies::Waited;
use super::transport::OpenCall;
use crate::engine::activity::was_decided;
use crate::engine::rework::rejected_change_of;
use crate::index::NoteFile;
use crate::model::{Actor, Kind, Refusal};
use crate::ops::load::elsewhere::next_expiry;
use crate::ops::load::{LoadedNote, Surface};
use crate::ops::show::card::Rejection;
use crate::ops::write::Request;

const DEFAULT_SECONDS: u64 = 45;
const MOST_SECONDS: u64 = 600;
/// Copilot CLI ends a call at 180 s, and the model is then told only that the tool failed.
const MOST_SECONDS_OF_COPILOT: u64 = 170;
const WORK_SHOWN: usize = 5;

pub fn wait_for_work(
    directory: &Directory,
    request: &Request,
    given: &Wait,
    call: &OpenCall,
) -> Result<Waited, Refusal> {
    let seconds = seconds_to_wait(given.timeout_seconds, &request.actor);
    let deadline = Instant::now() + Duration::from_secs(seconds);
    let workflow_id = given.among.workflow_id.as_deref();
    let named = given.name.as_deref().map(|name| directory.note(name, workflow_id, Kind::ALL)).transpose()?;
    if let Some(path) = &named {
        LoadedNote::at(directory, path)?;
    }
    let decision = |directory: &Directory| decided(directory, request, named.as_deref()?, call.received);

    // Whoever uses `start_work` must not be woken for rework that it would keep from them.
    let code = || directory.caller().code(&directory.root, false)?.ok();
    let worktree = directory.served.has_started_work().then(|| code()?.worktree);

    let alarm = &directory.served.alarm;
    let is_abandoned = Arc::new(AtomicBool::new(false));
    let (flag, own_alarm) = (is_abandoned.clone(), alarm.clone());
    call.on_abandon(move || {
        flag.store(true, Ordering::Release);
        own_alarm.ring();
    });
    // Whoever names a note has passed over the work that is free already.
    let mut passed_over: Option<Vec<PathBuf>> = named.is_none().then(Vec::new);
    loop {
        let rings = alarm.count();
        let directory = &Directory::open(directory.served.clone(), request.actor.clone())?;
        // Watching comes before reading, so that no change falls between the two.
        directory.project();
        if let Some(news) = decision(directory) {
            return Ok(news);
        }
        // Taken first, so that a claim that ends during the reading is either free or waited for.
        let now = Timestamp::now();
        let (work, is_wanted) = reading::among(directory, &given.among)?;
        let held = work.held_by(&request.actor, now, |_| named.is_none());
        if let Some(answer) = held.into_iter().find_map(|file| answered(directory, file)) {
            return Ok(answer);
        }
        let mut free = match &worktree {
            Some(worktree) => work.to_start(&request.actor, worktree.as_deref(), now, &is_wanted),
            None => work.free(&request.actor, &is_wanted),
        };
        let passed_over =
            passed_over.get_or_insert_with(|| free.iter().map(|file| file.path.to_path_buf()).collect());
        if free.iter().any(|file| !passed_over.iter().any(|path| **path == *file.path)) {
            // The decision that freed it may have come since the note was read.
            if let Some(news) = decision(directory) {
                return Ok(news);
            }
            free.truncate(WORK_SHOWN);
            return Ok(Waited::Work {
                items: as_agent(directory, request, |viewer| reading::cards(&work.index, &free, viewer)),
            });
        }
        let left = deadline.saturating_duration_since(Instant::now());
        if left.is_zero() || is_abandoned.load(Ordering::Acquire) {
            return Ok(Waited::Timeout { message: "Nothing has happened yet. Call again to go on waiting." });
        }
        if directory.served.kept.lock().watch_what_holds_back(&work) {
            continue;
        }
        let expiry = next_expiry(&work.index, now).map(|end| end.duration_since(now).unsigned_abs());
        drop(work);
        alarm.sleep_unless_rung(rings, expiry.map_or(left, |expiry| expiry.min(left)));
    }
}

fn seconds_to_wait(asked: Option<u64>, actor: &Actor) -> u64 {
    let is_copilot = actor.name().to_lowercase().contains("copilot");
    asked.unwrap_or(DEFAULT_SECONDS).min(if is_copilot { MOST_SECONDS_OF_COPILOT } else { MOST_SECONDS })
}

/// `None` while the note waits, and also while it cannot be read, as in the middle of a save.
fn decided(directory: &Directory, request: &Request, path: &Path, since: Timestamp) -> Option<Waited> {
    let loaded = LoadedNote::at(directory, path).ok()?;
    let (group, file, _) = loaded.note().ok()?;
    // A workflow's review leads straight to its next gate, of which the agent must tell the user.
    let meanwhile = since.as_millisecond()..=Timestamp::now().as_millisecond();
    let last = file.note.decisions().next_back().and_then(|(_, event)| event.at);
    let still_waits =
        group.awaits_decision(file) && !last.is_some_and(|at| meanwhile.contains(&at.as_millisecond()));
    if !file.note.is_readable() || !directory.shows(file) || still_waits || group.rolled_back(file).is_some()
    {
        return None;
    }
    if let Some(answer) = answered(directory, file) {
        return Some(answer);
    }
    let mut card =
        as_agent(directory, request, |viewer| reading::cards(group.index, &[file], viewer)).pop()?;
    card.0.rejection = card.0.rejection.or_else(|| rejected_change_of(&group, file).map(Rejection::from));
    Some(Waited::Decision { note: Box::new(card), decided: was_decided(&group, file) })
}

fn answered(directory: &Directory, file: &NoteFile) -> Option<Waited> {
    let answer = file.note.fresh_answer().filter(|_| directory.shows(file))?.into();
    Some(Waited::Answer { id: file.id().to_owned(), name: directory.name_of(&file.path), answer })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_ends_before_its_client_gives_up() {
        let of = |client| seconds_to_wait(Some(900), &Actor::agent(client));
        assert_eq!([of("mcp:claude-code"), of("mcp:copilot-cli")], [600, 170]);
    }
}
