//! Reads arguments as models send them, and gives them as the tool's schema spells them.

use serde_json::{Map, Value};

use super::schema::{ALIASES, OPEN};
use crate::model::Refusal;
use crate::model::wording::{excerpt, list};

/// For these an empty text is a value, and not a way to leave them out.
const TEXTS: &[&str] = &["title", "goal", "description", "acceptance_criteria", "folder"];
/// A comma in one of these belongs to it, so a text stands for a list of one.
const UNDIVIDED: &[&str] = &["checks", "paths", "options"];
const MOST_IGNORED: usize = 20;

#[derive(Default)]
pub struct Normalizer {
    /// The arguments that the tool does not have.
    pub ignored: Vec<String>,
}

fn is_spelling_of(key: &str, name: &str) -> bool {
    let letters = |text: &'_ str| {
        text.bytes().filter(|byte| *byte != b'_').map(|byte| byte.to_ascii_lowercase()).collect::<Vec<_>>()
    };
    letters(key) == letters(name)
}

fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

fn unfit(place: &str, expected: &str, value: &Value) -> Refusal {
    Refusal::invalid(format!("`{place}` must be {expected}, and not `{}`.", excerpt(&value.to_string())))
}

/// What a text says as JSON, or else the value itself.
fn unquoted(value: &Value) -> Value {
    value.as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or_else(|| value.clone())
}

impl Normalizer {
    pub fn arguments(&mut self, schema: &Value, given: &Map<String, Value>) -> Result<Value, Refusal> {
        self.object(schema, given, "")
    }

    /// `prefix` leads to the object, as `tasks[1].` does.
    fn object(&mut self, schema: &Value, given: &Map<String, Value>, prefix: &str) -> Result<Value, Refusal> {
        let Some(properties) = schema["properties"].as_object() else { return Ok(given.clone().into()) };
        let mut unread: Vec<_> = given.iter().collect();
        let mut normal = Map::new();
        for (name, property) in properties {
            let place = format!("{prefix}{name}");
            let takes_empty =
                TEXTS.contains(&name.as_str()) || strings(&schema["required"]).any(|own| own == name);
            for spelling in [name.as_str()].into_iter().chain(strings(&property[ALIASES])) {
                if normal.contains_key(name) {
                    break;
                }
                for (key, value) in unread.extract_if(.., |(key, _)| is_spelling_of(key, spelling)) {
                    if value == "" && !takes_empty {
                        continue;
                    }
                    let value = if value.is_null() {
                        Value::Null
                    } else {
                        self.value(property, value, &format!("{prefix}{key}"))?
                    };
                    match normal.get(name) {
                        Some(first) if !first.is_null() && !value.is_null() && *first != value => {
                            return Err(Refusal::invalid(format!(
                                "`{place}` is given twice, with different values."
                            )));
                        }
                        Some(_) if value.is_null() => {}
                        _ => drop(normal.insert(name.clone(), value)),
                    }
                }
            }
        }
        let room = MOST_IGNORED.saturating_sub(self.ignored.len());
        self.ignored.extend(unread.iter().take(room).map(|(key, _)| format!("{prefix}{}", excerpt(key))));
        if let Some(name) =
            strings(&schema["required"]).find(|name| normal.get(*name).is_none_or(Value::is_null))
        {
            return Err(Refusal::invalid(format!("`{prefix}{name}` is missing.")));
        }
        Ok(normal.into())
    }

    fn value(&mut self, schema: &Value, value: &Value, place: &str) -> Result<Value, Refusal> {
        match schema["type"].as_str() {
            Some("string") => text(schema, value, place),
            Some("integer") => integer(schema, value, place),
            Some("boolean") => {
                let word = value.as_str().and_then(|text| text.trim().to_ascii_lowercase().parse().ok());
                value.as_bool().or(word).map(Value::Bool).ok_or_else(|| unfit(place, "true or false", value))
            }
            Some("array") => self.array(&schema["items"], value, place),
            _ => match unquoted(value) {
                Value::Object(members) => self.object(schema, &members, &format!("{place}.")),
                _ => Err(unfit(place, "an object", value)),
            },
        }
    }

    fn array(&mut self, item: &Value, value: &Value, place: &str) -> Result<Value, Refusal> {
        let elements = match (unquoted(value), value.as_str()) {
            (Value::Array(elements), _) => elements,
            (_, Some(text)) if UNDIVIDED.iter().any(|name| place.to_lowercase().ends_with(name)) => {
                vec![text.into()]
            }
            (_, Some(text)) if item["type"] == "string" && !text.trim_start().starts_with('[') => {
                text.split(',').map(str::trim).filter(|word| !word.is_empty()).map(Value::from).collect()
            }
            _ => return Err(unfit(place, "a list", value)),
        };
        elements
            .iter()
            .enumerate()
            .map(|(at, element)| self.value(item, element, &format!("{place}[{at}]")))
            .collect()
    }
}

fn text(schema: &Value, value: &Value, place: &str) -> Result<Value, Refusal> {
    let text = match value {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        Value::Array(points) if points.iter().all(Value::is_string) && is_made_of_points(place) => {
            strings(value).map(|point| format!("- {}\n", point.trim_start_matches("- "))).collect()
        }
        _ => return Err(unfit(place, "a string", value)),
    };
    let names: Vec<_> = strings(&schema["enum"]).collect();
    if names.is_empty() || names.contains(&text.as_str()) || schema[OPEN] == true {
        return Ok(text.into());
    }
    Err(unfit(place, &list(names, "or"), value))
}

fn is_made_of_points(place: &str) -> bool {
    let name = place.rsplit('.').next().unwrap_or(place);
    ["acceptance_criteria", "evidence"].iter().any(|own| is_spelling_of(name, own))
}

fn integer(schema: &Value, value: &Value, place: &str) -> Result<Value, Refusal> {
    let number = unquoted(value).as_f64().filter(|number| number.fract() == 0.0);
    let number = number.ok_or_else(|| unfit(place, "a whole number", value))? as i64;
    if let Some(least) = schema["minimum"].as_i64().filter(|least| number < *least) {
        return Err(unfit(place, &format!("at least {least}"), value));
    }
    if let Some(most) = schema["maximum"].as_i64().filter(|most| number > *most) {
        return Err(unfit(place, &format!("at most {most}"), value));
    }
    Ok(number.into())
}
