//! Whether a value has the shape that its field takes.

use super::defect::{Defect, DefectKind};
use super::fields::{Field, SCHEMA_VERSION, Shape};
use super::json::{Json, Source};
use crate::model::names::{ID_RULE, is_id};
use crate::model::schema::THRESHOLDS;
use crate::model::time::parse_time;
use crate::model::wording::list;
use crate::model::{Complexity, Globs, Kind, Mode, Priority};

/// What is wrong with `value` in a note of this kind, if anything.
pub fn defect_of(source: &Source, field: &Field, value: Json, kind: Option<Kind>) -> Option<Defect> {
    if fits(field.shape, value) {
        let unknown = unknown_name(field.shape, value, kind)?;
        return Some(unknown.at(source.span(value.inner())));
    }
    let wrong = DefectKind::WrongValue {
        name: field.name.to_owned(),
        expected: expected(field.shape),
        is_vital: field.is_vital(),
        better: better(field.shape, value).map(|json| (source.span(value.0), json)),
    };
    Some(wrong.at(source.span(wrong_part(field.shape, value).inner())))
}

pub fn fits(shape: Shape, value: Json) -> bool {
    match shape {
        Shape::Any => true,
        Shape::Flag => matches!(value.0, "true" | "false"),
        Shape::Priority => value.string().is_some_and(|name| Priority::parse(&name).is_some()),
        Shape::Complexity => value.0.parse::<Complexity>().is_ok(),
        Shape::Thresholds => {
            value.members().is_some_and(|members| members.iter().all(|member| is_threshold(member.value)))
        }
        Shape::True => value.0 == "true",
        Shape::Version => value.0.parse() == Ok(SCHEMA_VERSION as f64),
        Shape::Text | Shape::Kind | Shape::Mode | Shape::Status => value.string().is_some(),
        Shape::Id => value.string().is_some_and(|id| is_id(&id)),
        Shape::Time => value.string().is_some_and(|time| parse_time(&time).is_some()),
        Shape::Ids => is_list_of(Shape::Id, value),
        Shape::Texts => is_list_of(Shape::Text, value),
        Shape::Glob => value.string().is_some_and(|pattern| Globs::is_path(&pattern)),
        Shape::Globs => is_list_of(Shape::Glob, value),
        Shape::Files => value.0.starts_with('{'),
        Shape::Tasks => value.0.starts_with('['),
    }
}

fn is_threshold(role: Json) -> bool {
    role.string().is_some_and(|name| THRESHOLDS.iter().any(|own| own.name() == name))
}

fn is_list_of(shape: Shape, value: Json) -> bool {
    value.elements().is_some_and(|elements| elements.into_iter().all(|element| fits(shape, element)))
}

/// For a string that must be one of a few names, and is not.
fn unknown_name(shape: Shape, value: Json, kind: Option<Kind>) -> Option<DefectKind> {
    match shape {
        Shape::Kind => {
            let typed = value.string()?;
            Kind::parse(&typed).is_none().then(|| DefectKind::UnknownType(typed.into()))
        }
        Shape::Mode => {
            let typed = value.string()?;
            Mode::parse(&typed).is_none().then(|| DefectKind::UnknownMode(typed.into()))
        }
        Shape::Status => {
            let typed = value.string()?;
            let kind = kind?;
            kind.status(&typed).is_none().then(|| DefectKind::UnknownStatus { typed: typed.into(), kind })
        }
        _ => None,
    }
}

pub fn expected(shape: Shape) -> String {
    match shape {
        Shape::Any => "a value".into(),
        Shape::Flag => "`true` or `false`".into(),
        Shape::Priority => list(Priority::ALL, "or"),
        Shape::Complexity => Complexity::RULE.into(),
        Shape::Thresholds => format!("an object that maps ids to {}", list(THRESHOLDS, "or")),
        Shape::True => "`true`".into(),
        Shape::Version => format!("the number {SCHEMA_VERSION}"),
        Shape::Text | Shape::Kind | Shape::Mode | Shape::Status => "a string".into(),
        Shape::Id => format!("an id in quotes: {ID_RULE}"),
        Shape::Time => "a time such as \"2026-05-25T10:30:00.000Z\"".into(),
        Shape::Ids => format!("a list of ids in quotes, each {ID_RULE}"),
        Shape::Texts => "a list of strings".into(),
        Shape::Glob => "a glob such as \"src/**/*.rs\"".into(),
        Shape::Globs => "a list of globs such as \"src/**/*.rs\", in which each `[` and `{` is closed".into(),
        Shape::Files => "an object".into(),
        Shape::Tasks => "a list".into(),
    }
}

/// The JSON that was plainly meant by a value of the wrong shape.
fn better(shape: Shape, value: Json) -> Option<String> {
    match shape {
        Shape::True => Some("true".into()),
        Shape::Version if value.string()? == SCHEMA_VERSION.to_string() => Some(SCHEMA_VERSION.to_string()),
        Shape::Id if is_id(value.0) && !value.is_null() => Some(format!("\"{}\"", value.0)),
        Shape::Ids if fits(Shape::Id, value) => Some(format!("[{}]", value.0)),
        Shape::Globs if fits(Shape::Glob, value) => Some(format!("[{}]", value.0)),
        Shape::Texts if fits(Shape::Text, value) => Some(format!("[{}]", value.0)),
        _ => None,
    }
}

/// In a list of ids or globs, the first that is none; otherwise the whole value.
fn wrong_part(shape: Shape, value: Json) -> Json {
    let each = match shape {
        Shape::Ids => Shape::Id,
        Shape::Globs => Shape::Glob,
        _ => return value,
    };
    let elements = value.elements().unwrap_or_default();
    elements.into_iter().find(|element| !fits(each, *element)).unwrap_or(value)
}
