//! Signs the user's events. A key may wait for a passphrase or a touch, and the lock must not. So the write is
//! tried first, then the lock is dropped and the key asked, and then the write is made again with the signatures.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use ssh_key::HashAlg;

use super::Transaction;
use crate::git;
use crate::model::approvers::{Approvers, parse_signature, shows_presence};
use crate::model::paths::name_of;
use crate::model::{Actor, Code, Reason, Refusal};
use crate::note::{Change, Detail, Document, Draft, Event};
use crate::ops::load::Surface;
use crate::ops::load::note::not_a_note;

/// Stands in while the write is only tried.
const PLACEHOLDER: &str = "pending";

/// An event that needs a signature.
#[derive(Clone)]
pub(super) struct Signing {
    path: PathBuf,
    /// Its time is signed too, so the second try keeps that of the first.
    at: String,
    message: String,
    approvers: Arc<Approvers>,
    signature: Option<String>,
}

/// The events of one transaction that need a signature, in order.
#[derive(Default)]
pub(super) struct Signings {
    /// Those of the first try, signed.
    pub earlier: Vec<Signing>,
    pub own: Vec<Signing>,
}

impl Signings {
    pub fn are_complete(&self) -> bool {
        self.own.iter().all(|signing| signing.signature.is_some())
    }
}

/// A key that takes longer than this is waiting for its owner.
const PROMPT_AFTER: Duration = Duration::from_millis(400);

pub(super) fn sign_all(wanted: Vec<Signing>, surface: &dyn Surface) -> Result<Vec<Signing>, Refusal> {
    let (sender, signed) = mpsc::channel();
    std::thread::spawn(move || sender.send(wanted.into_iter().map(Signing::signed).collect()));
    signed.recv_timeout(PROMPT_AFTER).unwrap_or_else(|_| {
        surface.tell("Waiting for your signature. Touch your key, or answer its prompt.");
        signed.recv().expect("the signing thread always answers")
    })
}

impl Signing {
    fn signed(self) -> Result<Signing, Refusal> {
        let failed = |cause: String| {
            Refusal::new(
                Reason::SigningFailed,
                format!("This needs your signature, and nothing was written: {cause}."),
            )
        };
        let signature = git::sign(self.path.parent().unwrap_or(&self.path), &self.message).map_err(failed)?;
        if !self.approvers.have_signed(&self.message, &signature) {
            let cause = match parse_signature(&signature) {
                Some(own) if !shows_presence(&own) => {
                    "the hardware key signed without being touched".to_owned()
                }
                Some(own) => {
                    format!(
                        "the key {} is not among the config's `approvers`",
                        own.public_key().fingerprint(HashAlg::Sha256)
                    )
                }
                None => "the signing program gave no SSH signature".to_owned(),
            };
            return Err(failed(cause));
        }
        Ok(Signing { signature: Some(signature), ..self })
    }
}

impl Transaction<'_> {
    /// The same changes, with a signature in each event that needs one.
    pub(super) fn with_signatures<'c>(
        &mut self,
        path: &Path,
        changes: &'c [Change],
    ) -> Result<Cow<'c, [Change]>, Refusal> {
        let mut changes = Cow::Borrowed(changes);
        for at in 0..changes.len() {
            let Change::Log(event) = &changes[at] else { continue };
            if !Actor::logged_as(&event.actor).is_user() {
                continue;
            }
            if let Some(signed) = self.signed_event(path, &changes[..at], event)? {
                changes.to_mut()[at] = Change::Log(signed);
            }
        }
        Ok(changes)
    }

    /// `None` when the event needs no signature. `before` are the changes that precede it.
    fn signed_event(
        &mut self,
        path: &Path,
        before: &[Change],
        event: &Event,
    ) -> Result<Option<Event>, Refusal> {
        let (group, file) = self.find(path)?;
        let Some(approvers) = group.approvers(file).cloned() else { return Ok(None) };
        let earlier = self.signings.earlier.get(self.signings.own.len());
        let mut event =
            Event { at: earlier.map_or(&event.at, |earlier| &earlier.at).clone(), ..event.clone() };

        // The message is made from the event as it reads back, just as it is when it is verified.
        let changes = [before, &[Change::Log(event.clone())]].concat();
        let text = Draft::new(&self.document(path)?, &changes).ok_or_else(|| not_a_note(path))?.text;
        let note = Document::read(name_of(path), &text).ok_or_else(|| not_a_note(path))?.note();
        let last = note.signed_messages().last().filter(|(at, _)| at + 1 == note.log.len());
        let Some((_, message)) = last.filter(|(at, _)| group.needs_signature(file, &note, *at)) else {
            return Ok(None);
        };
        if approvers.keys().is_empty() {
            let message = "The config's `approvers` cannot be read, so nothing can be approved. `agent-notes check` shows where.";
            return Err(Refusal::new(Code::InvalidConfig, message));
        }
        let signature = earlier
            .filter(|earlier| earlier.message == message)
            .and_then(|earlier| earlier.signature.clone());
        if signature.is_none() {
            // What has changed while the key was asked is not what the user decided on.
            Refusal::if_stale(!self.signings.earlier.is_empty())?;
            approvers.presume_signed(&message, PLACEHOLDER);
        }
        event.add(Detail::Signature(signature.as_deref().unwrap_or(PLACEHOLDER).into()));
        drop(group);
        self.signings.own.push(Signing {
            path: path.to_owned(),
            at: event.at.clone(),
            message,
            approvers,
            signature,
        });
        Ok(Some(event))
    }
}
