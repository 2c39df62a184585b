use std::path::Path;

use crate::model::wording::excerpt;
use crate::model::{Code, Severity};
use crate::note::Span;
use crate::rules::base::BaseDiagnostic;
use crate::rules::rule::Rule;

const MOST_NAMED: usize = 100;

pub const RULE: Rule = Rule {
    code: Code::UnapprovedCode,
    severity: Severity::Error,
    explanation: "\
With `check --base REV --code` only: `HEAD` brings changes to these files that no approval of the user's \
covers. The message names the step that leads out, such as `agent-notes submit`.",
    // Code is in no group. `ops::show::base` compares, and calls the function below.
    check: |_, _| {},
};

/// What leads to an approval of the branch's code. Each holds the id of the work on that branch.
pub enum WayOut {
    Approve(String),
    Sign(String),
    Submit(String),
    SubmitNew,
}

/// `files` are from `top`, and there is at least one.
pub fn unapproved_code(top: &Path, files: &[String], way_out: &WayOut) -> BaseDiagnostic {
    let mut named: Vec<_> = files
        .iter()
        .take(MOST_NAMED)
        .map(|path| format!("`{}`", path.replace(char::is_control, " ")))
        .collect();
    named.extend((files.len() > MOST_NAMED).then(|| format!("and {} more", files.len() - MOST_NAMED)));
    let step = match way_out {
        WayOut::Approve(id) => {
            format!("Ask the user to review them, with `agent-notes approve {}`.", excerpt(id))
        }
        WayOut::Sign(id) => {
            format!("The approval lacks a signature: ask the user to run `agent-notes sign {}`.", excerpt(id))
        }
        WayOut::Submit(id) => {
            format!("Hand them in with `agent-notes submit {}` on their branch.", excerpt(id))
        }
        WayOut::SubmitNew => {
            "Hand them in with `agent-notes submit --title TEXT` on their branch.".to_owned()
        }
    };
    let message = format!("The user has not approved the changes to {}. {step}", named.join(", "));
    BaseDiagnostic::new(RULE.code, &top.join(&files[0]), Span::default(), message)
}
