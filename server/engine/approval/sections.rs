//! Which of a note's sections an approval covers.

use crate::index::NoteFile;
use crate::model::schema::SectionSpec;
use crate::model::{Kind, Part, Status, Subject};
use crate::note::{PartValue, Parts, bare_heading, guidance_comment};

impl NoteFile {
    /// Whether the part says what is to be done. Evidence and a schema's `work` and `review` notes record what was.
    pub fn is_planned(&self, part: &Part) -> bool {
        let records_work = |spec: &SectionSpec| spec.slug == part.label() && spec.phase != Status::Queue;
        part.is_of_plan() && !self.section_specs().iter().any(|spec| records_work(spec))
    }

    /// Those of this note's `parts` that a new approval covers.
    pub(super) fn newly_covered(&self, parts: &Parts, subject: Subject) -> Parts {
        let specs = self.section_specs();
        let is_covered = |part: &Part| {
            let (Part::Section(slug), Some(text)) = (part, parts.get(part).and_then(PartValue::text)) else {
                return true;
            };
            let Some(spec) = specs.iter().find(|spec| spec.slug == slug.as_str()) else {
                return !text.is_nested;
            };
            let is_bare = bare_heading(part).is_some_and(|bare| bare.as_str() == text.as_str());
            let is_written = !is_bare && text.as_str() != guidance_comment(spec);
            is_written && (subject == Subject::Submission || self.is_planned(part))
        };
        parts.only(is_covered)
    }

    /// Those of this note's `parts` in which the approval of `earlier` has a say.
    pub(super) fn as_covered_by(&self, parts: &Parts, earlier: &Parts) -> Parts {
        let mut covered = parts.covered_by(earlier);
        if self.note.is(Kind::Workflow) && earlier.has_v1() {
            // Its release covered no more of a workflow than this.
            let was_covered =
                |part: &Part| matches!(part, Part::Title | Part::Heading | Part::Goal | Part::Output);
            covered = covered.only(|part| was_covered(part) || earlier.get(part).is_some());
        }
        for (part, value) in parts.iter().filter(|(part, _)| self.is_description(part)) {
            if earlier.get(part).is_some() || value.text().is_some_and(|text| text.v1().is_some()) {
                covered.set(part, Some(value.clone()));
            }
        }
        covered
    }

    /// An item's description is its goal, so writing it later is a change too.
    pub(super) fn is_description(&self, part: &Part) -> bool {
        self.note.is(Kind::Item) && part.label() == "description"
    }
}
