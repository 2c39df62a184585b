//! The reference pages and the JSON Schemas, which are written from the code.
//! `UPDATE_GENERATED=1 cargo test generated` writes them again.

mod config_schema;
mod reference;

use std::path::Path;

use serde_json::{Map, Value, json};

use crate::model::{Kind, Mode, Severity};
use crate::note::Event;
use crate::note::fields::{
    Field, LOGS, SCHEMA_VERSION, Shape, {self},
};
use crate::rules::RULES;

const ID_PATTERN: &str = "^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$";
const DRAFT: &str = "http://json-schema.org/draft-07/schema#";

const RULES_OPENING: &str = "\
# Rules

<!-- Generated from server/rules/codes/ by `UPDATE_GENERATED=1 cargo test generated`. -->

Editors, `agent-notes check` and the `check_notes` tool report the same diagnostics. One fault gives one
diagnostic, on the value that is wrong; a fault that several notes share shows on each. The
[config](config.md) can change a rule's level or turn it off. That never changes which moves are allowed.
";

fn rules() -> String {
    let section = |(severity, title): (Severity, &str)| {
        let rules = RULES.iter().filter(|rule| rule.severity == severity);
        let rows: String =
            rules.map(|rule| format!("| `{}` | {} |\n", rule.code, rule.explanation)).collect();
        format!("\n## {title}\n\n| Code | Meaning |\n|---|---|\n{rows}")
    };
    let sections =
        [(Severity::Error, "Errors"), (Severity::Warning, "Warnings"), (Severity::Info, "Information")];
    RULES_OPENING.to_owned() + &sections.map(section).concat()
}

fn value_of(shape: Shape, kind: Kind) -> Value {
    let list = |items: Value| json!({ "type": "array", "items": items });
    match shape {
        Shape::Any => json!({}),
        Shape::Flag => json!({ "type": "boolean" }),
        Shape::Complexity => json!({ "type": "integer", "minimum": 1, "maximum": 10 }),
        Shape::Thresholds => {
            json!({ "type": "object", "additionalProperties": { "enum": crate::model::schema::THRESHOLDS } })
        }
        Shape::Priority => json!({ "enum": crate::model::Priority::ALL }),
        Shape::True => json!({ "const": true }),
        Shape::Version => json!({ "const": SCHEMA_VERSION }),
        Shape::Kind => json!({ "const": kind }),
        Shape::Id => json!({ "type": "string", "pattern": ID_PATTERN }),
        Shape::Ids => list(value_of(Shape::Id, kind)),
        Shape::Status => json!({ "enum": kind.statuses().collect::<Vec<_>>() }),
        Shape::Mode => json!({ "enum": Mode::ALL }),
        Shape::Time => json!({ "type": "string", "format": "date-time" }),
        Shape::Text | Shape::Glob => json!({ "type": "string" }),
        Shape::Texts | Shape::Globs => list(value_of(Shape::Text, kind)),
        Shape::Files => {
            let paths: Map<_, _> =
                LOGS.iter().map(|log| (log.to_string(), json!({ "type": ["string", "null"] }))).collect();
            json!({ "type": "object", "properties": paths })
        }
        Shape::Tasks => list(object_of(fields::ENTRY.iter(), Kind::Task)),
    }
}

fn object_of(fields: impl Iterator<Item = &'static Field> + Clone, kind: Kind) -> Value {
    let property = |field: &Field| {
        let value = value_of(field.shape, kind);
        let mut value =
            if field.is_required() { value } else { json!({ "anyOf": [value, { "type": "null" }] }) };
        value["description"] = json!(field.meaning);
        (field.name.to_owned(), value)
    };
    let required: Vec<_> =
        fields.clone().filter(|field| field.is_required()).map(|field| field.name).collect();
    json!({ "type": "object", "required": required, "properties": fields.map(property).collect::<Map<_, _>>() })
}

fn metadata() -> Value {
    let of_kind = |kind: &Kind| {
        let mut object = object_of(fields::of(Some(*kind)), *kind);
        object["description"] = json!(kind.meaning());
        object
    };
    json!({ "$schema": DRAFT, "title": "Agent note metadata", "oneOf": Kind::ALL.iter().map(of_kind).collect::<Vec<_>>() })
}

#[test]
fn generated_files_match_the_code() {
    let event =
        schemars::generate::SchemaSettings::draft07().into_generator().into_root_schema_for::<Event>();
    let files = [
        ("docs/reference/rules.md", rules()),
        ("docs/reference/commands.md", reference::commands()),
        ("docs/reference/tools.md", reference::tools()),
        ("docs/reference/config.md", reference::config()),
        ("docs/reference/fields.md", reference::fields()),
        ("docs/reference/lifecycles.md", reference::lifecycles()),
        ("syntaxes/metadata.schema.json", format!("{:#}\n", metadata())),
        ("syntaxes/event.schema.json", format!("{:#}\n", event.to_value())),
        ("syntaxes/config.schema.json", format!("{:#}\n", config_schema::schema())),
    ];
    for (name, text) in files {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
        if std::env::var_os("UPDATE_GENERATED").is_some() {
            std::fs::write(&path, &text).unwrap();
        }
        let is_current = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n") == text;
        assert!(is_current, "{name} is out of date: run `UPDATE_GENERATED=1 cargo test generated`");
    }
}
