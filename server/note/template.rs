//! The text of new headings, metadata and events.

use serde_json::{Value, json};

use super::json::embed;
use super::prose;
use crate::note::event::Event;
use crate::note::outline::Form;

pub fn heading(level: u8, title: &str, form: Form) -> String {
    let title = prose::inline(title, form);
    match form {
        Form::Markdown => format!("{} {title}", "#".repeat(level.into())),
        Form::Html => format!("<h{level}>{title}</h{level}>"),
    }
}

/// What stands between two blocks.
pub fn gap(form: Form) -> &'static str {
    if form == Form::Html { "\n" } else { "\n\n" }
}

fn json_block(json: &str, form: Form) -> String {
    let json = embed(json, form, false);
    match form {
        Form::Markdown => format!("```json\n{json}\n```"),
        Form::Html => format!("<pre><code class=\"language-json\">{json}\n</code></pre>"),
    }
}

pub fn event(event: &Event, form: Form) -> String {
    let rule = if form == Form::Html { "<hr>" } else { "---" };
    [
        rule.to_owned(),
        heading(2, &format!("Event {}", event.kind), form),
        json_block(&one_line(&json!(event)), form),
    ]
    .join(gap(form))
}

/// With a space after each `:` and `,`, so that an editor can wrap it.
fn one_line(value: &Value) -> String {
    match value {
        Value::Array(elements) => {
            format!("[{}]", elements.iter().map(one_line).collect::<Vec<_>>().join(", "))
        }
        Value::Object(members) => {
            let member = |(key, value)| format!("{}: {}", json!(key), one_line(value));
            format!("{{{}}}", members.iter().map(member).collect::<Vec<_>>().join(", "))
        }
        _ => value.to_string(),
    }
}

pub fn metadata(fields: &Value, form: Form) -> String {
    [heading(2, "Agent Metadata", form), json_block(&format!("{fields:#}"), form)].join(gap(form))
}

/// The heading for a required note: `task-scope` gives `Task scope`.
pub fn title_of_key(key: &str) -> String {
    let mut letters = key.chars().map(|c| if matches!(c, '-' | '_') { ' ' } else { c });
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}
