//! The text of a whole new note.

use super::body;
use super::template::{gap, heading, metadata};
use crate::model::schema::Schemas;
use crate::note::Form;
use crate::note::sections::admits_subheading;

/// Each section is a heading and someone's text.
pub fn new_note(
    title: &str,
    sections: &[(&str, &str)],
    fields: &serde_json::Value,
    form: Form,
    schemas: &Schemas,
) -> String {
    let subheadings = |level, slug: &str| admits_subheading(None, level, slug, schemas);
    let mut blocks = vec![heading(1, title, form)];
    for (name, text) in sections {
        blocks.extend([heading(2, name, form), body::markup(text, "", form, &subheadings)]);
    }
    blocks.push(metadata(fields, form));
    blocks.retain(|block| !block.is_empty());
    blocks.join(gap(form)) + "\n"
}
