//! The parts of a note that an approval can cover.

use std::borrow::Cow;

use compact_str::CompactString;

/// In the order in which a review shows them.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Part {
    Title,
    /// The first heading, where the metadata has another title.
    Heading,
    /// It is recorded as the `mode` of every decision, rather than by a fingerprint.
    Mode,
    Command,
    Goal,
    Criteria,
    Checks,
    Paths,
    ParentId,
    DependsOn,
    ItemType,
    Evidence,
    /// Any other section, by its slug.
    Section(CompactString),
    /// All the text that is under no heading of its own.
    Loose,
    /// All the prose of the output note.
    Output,
    Commit,
}

const NAMES: [(Part, &str, &str); 15] = [
    (Part::Title, "title", "title"),
    (Part::Heading, "heading", "heading"),
    (Part::Mode, "mode", "mode"),
    (Part::Command, "command", "command"),
    (Part::Goal, "#goal", "goal"),
    (Part::Criteria, "#acceptance-criteria", "acceptance criteria"),
    (Part::Checks, "checks", "checks"),
    (Part::Paths, "paths", "paths"),
    (Part::ParentId, "parentId", "parent"),
    (Part::DependsOn, "dependsOn", "dependencies"),
    (Part::ItemType, "itemType", "type"),
    (Part::Evidence, "#evidence", "evidence"),
    (Part::Loose, "#", "other text"),
    (Part::Output, "output", "output"),
    (Part::Commit, "commit", "commit"),
];

impl Part {
    pub fn of_section(slug: &str) -> Part {
        let known = NAMES.iter().find(|(_, name, _)| name.strip_prefix('#') == Some(slug));
        known.map_or_else(|| Part::Section(slug.into()), |(part, ..)| part.clone())
    }

    pub fn parse(name: &str) -> Option<Part> {
        match name.strip_prefix('#') {
            Some(slug) => Some(Part::of_section(slug)),
            None => NAMES.iter().find(|(_, own, _)| *own == name).map(|(part, ..)| part.clone()),
        }
    }

    /// Its key in the log. A section's starts with `#`, so that it cannot be taken for a field.
    pub fn name(&self) -> Cow<'static, str> {
        match self {
            Part::Section(slug) => format!("#{slug}").into(),
            _ => NAMES.iter().find(|(part, ..)| part == self).map_or("", |(_, name, _)| name).into(),
        }
    }

    /// Its name in a sentence.
    pub fn label(&self) -> &str {
        match self {
            Part::Section(slug) => slug,
            _ => NAMES.iter().find(|(part, ..)| part == self).map_or("", |(.., label)| label),
        }
    }

    pub fn slug(&self) -> Option<String> {
        self.name().strip_prefix('#').map(str::to_owned)
    }

    pub fn is_prose(&self) -> bool {
        matches!(
            self,
            Part::Goal | Part::Criteria | Part::Evidence | Part::Section(_) | Part::Loose | Part::Output
        )
    }

    /// A schema can name more sections that record work: see `NoteFile::is_planned`.
    pub fn is_of_plan(&self) -> bool {
        !matches!(self, Part::Evidence | Part::Commit)
    }

    pub fn holds_ids(&self) -> bool {
        matches!(self, Part::ParentId | Part::DependsOn)
    }
}

named_enum! {
    DifferenceKind {
        Added = "added",
        Removed = "removed",
        Edited = "edited",
    }
}
