//! The one write path. A `Desk` holds a folder's lock, a fresh reading of it, and the edits so far.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};

use super::Surroundings;
use crate::engine::{Code, Kind, Reason, Refusal};
use crate::note::{Change, Draft, Edit, Form, MAX_BYTES, Note, Page, parse_time, revision, timestamp};
use crate::vault::store::{self, Failure, Lock, Write};
use crate::vault::walk::Listing;
use crate::vault::{Family, Index, NoteFile, Places, name_of, read_text};

/// How often a write starts over when a writer that ignores the lock gets in between.
const ATTEMPTS: usize = 5;

/// Edits for the editor to make, against `before`.
pub struct BufferEdit {
    pub path: PathBuf,
    pub before: String,
    pub edits: Vec<Edit>,
}

/// A note that has been taken up for writing.
struct Sheet {
    path: PathBuf,
    /// `None` for a note that is being created.
    before: Option<String>,
    in_buffer: bool,
    draft: Draft,
    /// Changes that stay right whatever else has happened to the file.
    repeatable: Vec<Change>,
}

pub struct Desk<'s> {
    surroundings: &'s dyn Surroundings,
    pub index: Index,
    pub places: Places,
    pub now: Timestamp,
    sheets: Vec<Sheet>,
    _lock: Lock,
}

pub struct Done<T> {
    pub result: T,
    pub written: Vec<PathBuf>,
    pub edits: Vec<BufferEdit>,
}

pub type Outcome<T> = Result<Done<T>, Refusal>;

/// Runs `work` on the note at `path`. `seen` is the revision at which the caller was offered the action.
pub fn transact<T>(
    surroundings: &dyn Surroundings,
    path: &Path,
    seen: Option<u64>,
    work: impl Fn(&mut Desk) -> Result<T, Refusal>,
) -> Outcome<T> {
    attempt(|| Desk::for_note(surroundings, path, seen), work)
}

/// Runs `work` as `transact` would, and writes nothing.
pub fn rehearse<T>(
    surroundings: &dyn Surroundings,
    path: &Path,
    work: impl FnOnce(&mut Desk) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    work(&mut Desk::for_note(surroundings, path, None)?)
}

/// Runs `work` on a folder, which must exist.
pub fn transact_in<T>(
    surroundings: &dyn Surroundings,
    folder: &Path,
    work: impl Fn(&mut Desk) -> Result<T, Refusal>,
) -> Outcome<T> {
    attempt(|| Desk::new(surroundings, folder), work)
}

fn attempt<'s, T>(
    sit_down: impl Fn() -> Result<Desk<'s>, Refusal>,
    work: impl Fn(&mut Desk) -> Result<T, Refusal>,
) -> Outcome<T> {
    for _ in 0..ATTEMPTS {
        let mut desk = sit_down()?;
        let result = work(&mut desk)?;
        if let Some(done) = desk.commit(result)? {
            return Ok(done);
        }
    }
    Err(Refusal::new(
        Reason::Busy,
        "Another program keeps rewriting these notes, so nothing was written. Try again.",
    )
    .retry_after(1000))
}

fn not_a_note(path: &Path) -> Refusal {
    let why =
        if path.exists() { "is not an agent note, or the config excludes it" } else { "does not exist" };
    Refusal::new(Reason::NotFound, format!("`{}` {why}.", name_of(path)))
}

fn stale(path: &Path) -> Refusal {
    Refusal::new(
        Reason::Stale,
        format!(
            "`{}` has changed since you saw it, so nothing was written. Reload it, then decide.",
            name_of(path)
        ),
    )
}

impl<'s> Desk<'s> {
    fn new(surroundings: &'s dyn Surroundings, folder: &Path) -> Result<Desk<'s>, Refusal> {
        let lock = Lock::take(folder)?;
        store::sweep(folder, &lock);
        let places = Places::default();
        let index = Listing::of(folder).load(&places).into_iter().collect();
        Ok(Desk { surroundings, index, places, now: Timestamp::now(), sheets: Vec::new(), _lock: lock })
    }

    /// Looks beyond the note's folder only when its workflow, or a task that it waits for or mirrors, is elsewhere.
    fn for_note(
        surroundings: &'s dyn Surroundings,
        path: &Path,
        seen: Option<u64>,
    ) -> Result<Desk<'s>, Refusal> {
        let folder = path.parent().filter(|folder| folder.is_dir()).ok_or_else(|| not_a_note(path))?;
        let mut desk = Desk::new(surroundings, folder)?;
        desk.take_up(path, seen)?;
        let (family, file) = desk.find(path)?;
        let needed = match family.node_of(file) {
            Some(node) => family.dependencies(node),
            None => file.note.tasks.iter().map(|entry| entry.id.as_str()).collect(),
        };
        let is_elsewhere = |id: &&str| family.node(id).is_some_and(|node| node.file.is_none());
        let is_partial = family.of_kind(Kind::Workflow).next().is_none() || needed.iter().any(is_elsewhere);
        let Some(id) = file.workflow_id().filter(|_| is_partial).map(str::to_owned) else { return Ok(desk) };
        drop(desk);

        let mut folders = surroundings.folders_of(&id);
        folders.push(folder.to_owned());
        let read_all = |places: &Places| {
            folders.iter().flat_map(|folder| Listing::of(folder).load(places)).collect::<Index>()
        };
        let home = read_all(&Places::default()).find(path).map(|(family, _)| family.home.folder);
        let mut desk = Desk::new(surroundings, home.as_deref().unwrap_or(folder))?;
        desk.index = read_all(&desk.places);
        desk.take_up(path, seen)?;
        Ok(desk)
    }

    pub fn find(&self, path: &Path) -> Result<(Family<'_>, &NoteFile), Refusal> {
        self.index.find(path).ok_or_else(|| not_a_note(path))
    }

    /// A note that may be written.
    pub fn subject(&self, path: &Path) -> Result<(Family<'_>, &NoteFile), Refusal> {
        let (family, file) = self.find(path)?;
        family.require_writable(file).map(|()| (family, file))
    }

    /// Reads a note for writing, from where the write will go: its buffer or its file.
    pub fn take_up(&mut self, path: &Path, seen: Option<u64>) -> Result<(), Refusal> {
        if self.sheet(path).is_some() {
            return Ok(());
        }
        let Some(buffer) = self.surroundings.buffer(path) else { return self.take_up_file(path, seen) };
        let on_disk = read_text(path).ok().map(|text| revision(&text));
        let own = revision(&buffer.text);
        let is_saved = on_disk == Some(own);
        if !is_saved && on_disk != buffer.loaded {
            // The editor is about to reload; whoever has already seen the new text may act on it.
            let will_reload = buffer.reloads && buffer.loaded == Some(own);
            return if will_reload && seen.is_some() {
                self.take_up_file(path, seen)
            } else {
                Err(stale(path))
            };
        }
        if seen.is_some_and(|seen| seen != own && !buffer.typed.contains(&seen)) {
            return Err(stale(path));
        }
        if is_saved && buffer.reloads {
            self.take_up_file(path, None)
        } else {
            self.lay_out(path, Some(buffer.text.clone()), &buffer.text, true)
        }
    }

    /// Reads a note for writing to disk, whether or not it is open.
    pub fn take_up_file(&mut self, path: &Path, seen: Option<u64>) -> Result<(), Refusal> {
        match read_text(path) {
            _ if self.sheet(path).is_some() => Ok(()),
            Ok(text) if seen.is_some_and(|seen| seen != revision(&text)) => Err(stale(path)),
            Ok(text) => self.lay_out(path, Some(text.clone()), &text, false),
            Err(error) if error.kind() == ErrorKind::NotFound && seen.is_some() => Err(stale(path)),
            Err(error) => Err(
                match NoteFile::unreadable(path, &error).and_then(|note| note.problems.into_iter().next()) {
                    Some(problem) => Refusal::new(problem.code, problem.message),
                    None => not_a_note(path),
                },
            ),
        }
    }

    fn lay_out(
        &mut self,
        path: &Path,
        before: Option<String>,
        text: &str,
        in_buffer: bool,
    ) -> Result<(), Refusal> {
        if !self.surroundings.admits(path) {
            return Err(Refusal::invalid(format!(
                "`{}` leads out of the notes directory, so nothing was written.",
                name_of(path)
            )));
        }
        let page =
            Page::read(name_of(path), text).filter(|_| !self.places.of_file(path).config.excludes(path));
        let (draft, note) = page
            .and_then(|page| Some((Draft::new(&page, &[])?, page.note())))
            .ok_or_else(|| not_a_note(path))?;
        self.sheets.push(Sheet { path: path.to_owned(), before, in_buffer, draft, repeatable: Vec::new() });
        self.file(path, note);
        Ok(())
    }

    /// Puts a note's new state into the index, also where a symlink and its target are both there.
    fn file(&mut self, path: &Path, note: Note) {
        let link_target = self.index.get(path).and_then(|file| file.link_target.clone());
        if let Some(target) = link_target.as_deref().filter(|target| self.index.get(target).is_some()) {
            self.index.insert(NoteFile::new(target, &self.places.of_file(target), note.clone()));
        }
        self.index.insert(NoteFile { link_target, ..NoteFile::new(path, &self.places.of_file(path), note) });
    }

    fn sheet(&self, path: &Path) -> Option<&Sheet> {
        self.sheets.iter().find(|sheet| sheet.path == path)
    }

    pub fn is_in_buffer(&self, path: &Path) -> bool {
        self.sheet(path).is_some_and(|sheet| sheet.in_buffer)
    }

    /// The present text of a note that has been taken up.
    pub fn page<'a>(&'a self, path: &'a Path) -> Result<Page<'a>, Refusal> {
        self.sheet(path)
            .and_then(|sheet| Page::read(name_of(path), &sheet.draft.text))
            .ok_or_else(|| not_a_note(path))
    }

    /// Edits a note that has been taken up, and reads the result back so that no edit can break it.
    pub fn change(&mut self, path: &Path, changes: &[Change]) -> Result<(), Refusal> {
        let was_sound = self.index.get(path).is_some_and(|file| file.note.is_sound());
        let sheet =
            self.sheets.iter_mut().find(|sheet| sheet.path == path).ok_or_else(|| not_a_note(path))?;
        sheet.draft.add(changes).ok_or_else(|| stale(path))?;
        if changes.iter().all(|change| matches!(change, Change::Set(..))) {
            sheet.repeatable.extend_from_slice(changes);
        }
        let note = readable(path, &sheet.draft.text, was_sound)?;
        self.file(path, note);
        Ok(())
    }

    pub fn create(&mut self, path: &Path, text: &str) -> Result<(), Refusal> {
        if path.symlink_metadata().is_ok() || self.sheet(path).is_some() {
            return Err(Refusal::invalid(format!(
                "`{}` already exists, so nothing was written. Choose another id or title.",
                name_of(path)
            )));
        }
        readable(path, text, true)?;
        self.lay_out(path, None, text, false)
    }

    /// The time of this write to a note: now, or just after its last write if the clock has not moved on.
    pub fn stamp(&self, note: &Note) -> String {
        let tick = SignedDuration::from_millis(1);
        let last = parse_time(&note.updated_at)
            .filter(|last| last.duration_since(self.now) < SignedDuration::from_secs(10));
        timestamp(
            last.and_then(|last| last.checked_add(tick).ok()).map_or(self.now, |next| next.max(self.now)),
        )
    }

    pub fn form_for(&self, folder: &Path) -> Form {
        let beside =
            || self.index.files_in(folder).find(|file| file.note.is_sound()).map(|file| file.note.form);
        self.places
            .of(folder)
            .form
            .or_else(beside)
            .or_else(|| self.surroundings.usual_form())
            .unwrap_or_default()
    }

    /// `None` when the work must start over.
    fn commit<T>(mut self, result: T) -> Result<Option<Done<T>>, Refusal> {
        self.sheets.retain(|sheet| sheet.before.as_ref() != Some(&sheet.draft.text));
        // New notes go first: they alone can be taken back.
        self.sheets.sort_by_key(|sheet| sheet.before.is_some());
        let (in_buffers, on_disk): (Vec<_>, Vec<_>) =
            self.sheets.drain(..).partition(|sheet| sheet.in_buffer);
        let write = |sheet: &Sheet| Write {
            path: sheet.path.clone(),
            before: sheet.before.clone(),
            after: sheet.draft.text.clone(),
        };
        match store::commit(&on_disk.iter().map(write).collect::<Vec<_>>()) {
            Ok(()) => {}
            Err(Failure::Refused(refusal)) => return Err(refusal),
            Err(Failure::Raced(0)) => return Ok(None),
            Err(Failure::Raced(made)) => on_disk[made..].iter().for_each(catch_up),
        }
        let edit = |sheet: Sheet| BufferEdit {
            path: sheet.path,
            before: sheet.before.unwrap_or_default(),
            edits: sheet.draft.edits,
        };
        Ok(Some(Done {
            result,
            written: on_disk.into_iter().map(|sheet| sheet.path).collect(),
            edits: in_buffers.into_iter().map(edit).collect(),
        }))
    }
}

fn readable(path: &Path, text: &str, must_be_sound: bool) -> Result<Note, Refusal> {
    if text.len() > MAX_BYTES {
        return Err(Refusal::new(
            Code::LimitExceeded,
            format!("`{}` would be over {} MiB, so nothing was written.", name_of(path), MAX_BYTES >> 20),
        ));
    }
    let note = Page::read(name_of(path), text).ok_or_else(|| not_a_note(path))?.note();
    match note.fatal_problem().filter(|_| must_be_sound) {
        Some(problem) => Err(Refusal::new(
            problem.code,
            format!("This would break `{}`, so nothing was written. {}", name_of(path), problem.message),
        )),
        None => Ok(note),
    }
}

/// The move itself is on disk, but someone rewrote the mirror meanwhile. If they keep at it, the
/// result is a `mirror_drift`, as after a crash.
fn catch_up(sheet: &Sheet) {
    let again = || {
        let before = read_text(&sheet.path).ok()?;
        let page = Page::read(name_of(&sheet.path), &before).filter(|page| page.note().is_sound())?;
        let after = Draft::new(&page, &sheet.repeatable)?.text;
        store::commit(&[Write { path: sheet.path.clone(), before: Some(before), after }]).ok()
    };
    (0..ATTEMPTS).find_map(|_| again());
}
