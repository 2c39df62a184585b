//! Positions as an editor counts them, worked out independently of the server.

use serde_json::{Value, json};

pub fn position(text: &str, offset: usize) -> Value {
    let before = &text[..offset];
    let line = before.rsplit('\n').next().unwrap();
    json!({ "line": before.matches('\n').count(), "character": line.encode_utf16().count() })
}

fn offset(text: &str, position: &Value) -> usize {
    let [line, character] = ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    let units: Vec<_> = text[start..].encode_utf16().take(character).collect();
    start + String::from_utf16(&units).unwrap().len()
}

pub fn span(text: &str, range: &Value) -> std::ops::Range<usize> {
    offset(text, &range["start"])..offset(text, &range["end"])
}

pub fn edited(text: &str, edits: &Value) -> String {
    let mut edits: Vec<_> =
        edits.as_array().unwrap().iter().map(|edit| (span(text, &edit["range"]), &edit["newText"])).collect();
    edits.sort_by_key(|(span, _)| span.start);
    let mut text = text.to_owned();
    edits.into_iter().rev().for_each(|(span, new)| text.replace_range(span, new.as_str().unwrap()));
    text
}

/// `T002 illegal_status verified`: the note, the code, and the text that is marked.
pub fn fault(file_name: &str, text: &str, diagnostic: &Value) -> String {
    let note = match file_name.split('-').collect::<Vec<_>>()[..] {
        ["wf" | "task" | "run" | "item", id, _, ..] => id,
        _ => file_name,
    };
    let text = text.trim_start_matches('\u{feff}');
    let marked = &text[span(text, &diagnostic["range"])];
    format!("{note} {} {marked}", diagnostic["code"].as_str().unwrap()).trim_end().to_owned()
}
