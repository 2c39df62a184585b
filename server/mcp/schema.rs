//! The tools' schemas, in the plain JSON Schema that every client takes.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value};

use super::arguments::Caller;

/// Other names that an argument is taken by.
pub const ALIASES: &str = "x-aliases";
/// The tool itself answers a value that is not in the `enum`.
pub const OPEN: &str = "x-open";

/// With the caller's arguments, and with the keywords above.
pub fn of<T: JsonSchema>(writes: bool) -> Value {
    let mut schema = generated::<T>();
    let caller = generated::<Caller>();
    for key in if writes { &["actor", "requestId"][..] } else { &["actor"] } {
        schema["properties"][key] = caller["properties"][key].clone();
    }
    schema
}

/// What a client is sent.
pub fn published(schema: &Value) -> Map<String, Value> {
    let mut schema = schema.clone();
    visit(&mut schema, &|keywords| keywords.retain(|key, _| key != ALIASES && key != OPEN));
    // An object in an argument repeats the fields of a simpler tool, which describes them.
    for argument in schema["properties"].as_object_mut().into_iter().flat_map(|all| all.values_mut()) {
        let own = argument.get("description").cloned();
        visit(argument, &|keywords| drop(keywords.shift_remove("description")));
        own.into_iter().for_each(|own| argument["description"] = own);
    }
    schema.as_object().cloned().unwrap_or_default()
}

fn generated<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::default()
        .with(|settings| (settings.inline_subschemas, settings.meta_schema) = (true, None));
    let mut schema = settings.into_generator().into_root_schema_for::<T>().to_value();
    visit(&mut schema, &make_plain);
    schema
}

pub fn visit(schema: &mut Value, change: &dyn Fn(&mut Map<String, Value>)) {
    let Some(keywords) = schema.as_object_mut() else { return };
    change(keywords);
    if let Some(items) = keywords.get_mut("items") {
        visit(items, change);
    }
    if let Some(Value::Object(properties)) = keywords.get_mut("properties") {
        properties.values_mut().for_each(|property| visit(property, change));
    }
}

fn make_plain(keywords: &mut Map<String, Value>) {
    // An optional value is generated as a union with null, and a documented enum as a union of constants.
    if let Some(Value::Array(choices)) = keywords.shift_remove("anyOf") {
        for (key, value) in choices.first().and_then(Value::as_object).into_iter().flatten() {
            keywords.entry(key).or_insert_with(|| value.clone());
        }
    }
    if let Some(Value::Array(choices)) = keywords.shift_remove("oneOf") {
        keywords.insert("type".into(), "string".into());
        keywords.insert("enum".into(), choices.iter().map(|choice| choice["const"].clone()).collect());
    }
    if let Some(Value::Array(types)) = keywords.get("type") {
        keywords["type"] = types[0].clone();
    }
    if let Some(Value::Array(names)) = keywords.get_mut("enum") {
        names.retain(Value::is_string);
    }
    keywords.retain(|key, value| key != "description" || value != "");
    keywords
        .retain(|key, _| !matches!(key.as_str(), "title" | "format" | "default" | "additionalProperties"));
}
