//! Which required notes a note has yet to fill, and who may write a section.

use jiff::Timestamp;

use crate::engine::worktrees::claim_on;
use crate::engine::{Conditions, Group};
use crate::index::NoteFile;
use crate::model::schema::{RequiredSections, SectionSpecs, phases_before};
use crate::model::{Actor, Kind, Reason, Refusal, Status};

impl NoteFile {
    /// The notes that its schema and traits ask for.
    pub fn section_specs(&self) -> SectionSpecs {
        match self.note.kind {
            Some(kind) if self.note.has_schema() => {
                self.settings.config.notes_of(kind, self.note.schema_choice())
            }
            _ => SectionSpecs::new(),
        }
    }

    pub fn notes_needed(&self) -> SectionSpecs {
        needed(&self.required_sections(), self.note.kind, self.note.status())
    }

    pub fn required_sections(&self) -> RequiredSections {
        let mut specs = self.section_specs();
        let has_review = specs.iter().any(|spec| spec.phase == Status::Review);
        specs.retain(|spec| {
            spec.required && self.note.section(&spec.slug).is_none_or(|section| section.length == 0)
        });
        RequiredSections {
            unknown: self.note.has_schema() && !self.settings.config.is_readable(),
            missing: specs,
            has_review,
        }
    }
}

/// Whether `actor` may put other text in place of what a section holds. Adding text takes nothing from
/// whoever holds the claim, so anyone may.
pub fn may_replace_section(
    group: &Group,
    file: &NoteFile,
    actor: &Actor,
    now: Timestamp,
) -> Result<(), Refusal> {
    let Some(claim) = claim_on(group, file, now) else { return Ok(()) };
    claim.admit(actor, Reason::NotClaimHolder).map_err(|refusal| Refusal {
        message: format!(
            "{} Meanwhile you can `append` to this section, but not replace it.",
            refusal.message
        ),
        ..refusal
    })
}

impl Conditions {
    pub fn notes_needed(&self) -> SectionSpecs {
        needed(&self.sections, Some(self.kind), self.status())
    }
}

/// The required notes that the onward move still lacks.
fn needed(sections: &RequiredSections, kind: Option<Kind>, status: Option<Status>) -> SectionSpecs {
    match (kind, status) {
        (Some(Kind::Item), Some(role)) => sections.missing_in(&[role]),
        (Some(Kind::Task), Some(Status::Claimed)) => sections.missing_in(phases_before(Status::Running)),
        (Some(Kind::Task), Some(Status::Running)) => sections.missing_in(phases_before(Status::Review)),
        (Some(Kind::Task), Some(Status::Review)) => sections.missing_in(phases_before(Status::Verified)),
        _ => Vec::new(),
    }
}
