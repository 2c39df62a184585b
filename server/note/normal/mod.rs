//! The normal form of prose: all that it says, less the closed list in `docs/approvals.md`.
//!
//! Each reader writes out whatever it does not know to be on that list, so an unforeseen edit is a change.
//! The `v2:` fingerprints in people's notes depend on every detail here.

mod html;
mod markdown;
#[cfg(test)]
mod tests;
mod writer;

pub use html::is_blank as is_blank_html;
use writer::Writer;

use crate::note::Form;

/// `markup` has only line feeds.
pub fn of(markup: &str, form: Form) -> String {
    let mut writer = Writer::default();
    match form {
        Form::Markdown => markdown::write(markup, &mut writer),
        Form::Html => html::write(markup, &mut writer),
    }
    writer.finish()
}

/// For a title, which has no markup.
pub fn of_plain(text: &str) -> String {
    let mut writer = Writer::default();
    writer.text(text);
    writer.finish()
}
