//! The `checks` and `paths` that every writer of a task or an item takes.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::model::wording::excerpt;
use crate::model::{Globs, Part, Refusal};
use crate::note::{StoredText, text_of_commands};

const MOST_CHECKS: usize = 20;
const LONGEST_CHECK: usize = 4000;

#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
pub struct Proof {
    /// Shell commands that prove the work.
    pub checks: Option<Vec<String>>,
    /// Globs of the files to change.
    pub paths: Option<Vec<String>>,
}

impl Proof {
    fn validate(&self) -> Result<(), Refusal> {
        let checks = self.checks.as_deref().unwrap_or_default();
        if checks.len() > MOST_CHECKS || checks.iter().any(|command| command.len() > LONGEST_CHECK) {
            return Err(Refusal::invalid(format!(
                "Work can have {MOST_CHECKS} checks of {LONGEST_CHECK} bytes each. Put the rest in a script."
            )));
        }
        if checks.iter().any(|command| command.trim().is_empty() || command.contains('\0')) {
            return Err(Refusal::invalid(
                "One of the `checks` is empty, or holds a NUL. Give a shell command.",
            ));
        }
        let Some(wrong) = self.paths.iter().flatten().find(|pattern| !Globs::is_path(pattern)) else {
            return Ok(());
        };
        let cause = Globs::parse(wrong).err().unwrap_or_else(|| "Give a glob such as `src/**`.".to_owned());
        Err(Refusal::invalid(format!("`{}` cannot be one of the `paths`. {cause}", excerpt(wrong))))
    }

    /// Adds those that were given to the metadata of a new note.
    pub(super) fn add_to(&self, fields: &mut Value) -> Result<(), Refusal> {
        self.validate()?;
        for (key, list) in [("checks", &self.checks), ("paths", &self.paths)] {
            if let Some(list) = list.as_ref().filter(|list| !list.is_empty()) {
                fields[key] = json!(list);
            }
        }
        Ok(())
    }

    /// Those that were given, for a note that is revised.
    pub fn parts(&self) -> Result<Vec<(Part, StoredText)>, Refusal> {
        self.validate()?;
        let checks =
            self.checks.as_ref().map(|checks| (Part::Checks, StoredText::plain(&text_of_commands(checks))));
        let paths = self.paths.as_ref().map(|paths| (Part::Paths, StoredText::plain(&paths.join("\n"))));
        Ok(checks.into_iter().chain(paths).collect())
    }
}
