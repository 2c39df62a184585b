//! A section's text as its author wrote it, and the markup that stores it.
//!
//! `text` undoes `markup`. Code and subheadings are stored as such where no reader could take them for more than
//! text, and are escaped elsewhere.

mod escapes;
mod from_html;
mod hazards;
#[cfg(test)]
mod tests;
mod to_html;
mod to_markdown;

use std::borrow::Cow;

pub use escapes::is_rule;
pub use to_html::usual_opening;

use super::Form;
use super::prose::printable;

/// Whether a heading with this level and slug may stand in the section.
pub type Subheadings<'a> = &'a dyn Fn(u8, &str) -> bool;

/// The markup for `text`, to follow the markup `before` in its section.
pub fn markup(text: &str, before: &str, form: Form, subheadings: Subheadings) -> String {
    let text = normalized(text);
    match form {
        _ if text.is_empty() => text,
        Form::Markdown => to_markdown::markup(&text, &with_line_feeds(before), subheadings),
        Form::Html => to_html::markup(&text, subheadings),
    }
}

/// The text of some markup, without its comments and the rule that opens the next event.
pub fn text(markup: &str, form: Form) -> String {
    let markup = with_line_feeds(markup);
    let text = match form {
        Form::Markdown => escapes::unescaped(&markup),
        Form::Html => from_html::text(&markup),
    };
    trimmed(&text).to_owned()
}

/// What of someone's text is kept. A control character could drive the terminal of whoever reviews it.
pub fn normalized(text: &str) -> String {
    let text: String =
        with_line_feeds(text).chars().map(|c| if c == '\n' { c } else { printable(c) }).collect();
    trimmed(&text).to_owned()
}

fn with_line_feeds(text: &str) -> Cow<'_, str> {
    if !text.contains('\r') {
        return Cow::Borrowed(text);
    }
    Cow::Owned(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// The first line keeps its indentation.
fn trimmed(text: &str) -> &str {
    let text = text.trim_end();
    let blank = &text[..text.len() - text.trim_start().len()];
    &text[blank.rfind('\n').map_or(0, |at| at + 1)..]
}
