use crate::model::{Code, Severity};
use crate::rules::rule::Rule;

pub const RULE: Rule = Rule {
    code: Code::ChangedOnDisk,
    severity: Severity::Warning,
    explanation: "\
        In an editor only: the file changed under the open buffer. That editor makes no move on it until the \
        buffer has that change too. Fix: merge the buffer with the file, which keeps your typing.",
    // Only the language server has buffers, so it finds and words this itself.
    check: |_, _| {},
};
