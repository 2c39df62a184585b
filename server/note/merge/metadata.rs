//! Merges the metadata by field, and the mirror by task.

use serde_json::{Map, Value};

use super::lines::merge_lines;
use crate::model::time::parse_time;
use crate::note::fields::Key;

/// The merged JSON, or on a conflict the JSON as each side would have it. `None` when one is not an object.
pub fn merge(
    base: &str,
    ours: &str,
    theirs: &str,
    moves_differ: bool,
) -> Option<Result<String, [String; 2]>> {
    let parse = |json| serde_json::from_str::<Value>(json).ok().filter(Value::is_object);
    let values = [parse(base)?, parse(ours)?, parse(theirs)?];
    let [base_value, our_value, their_value] = &values;

    let mut merger = Merger { has_conflicts: moves_differ };
    let mut for_us = merger.metadata(base_value, our_value, their_value);
    let mut for_them = merger.metadata(base_value, their_value, our_value);
    if merger.has_conflicts {
        for key in [Key::Status, Key::Role, Key::UpdatedAt].map(Key::name) {
            for (merged, own) in [(&mut for_us, our_value), (&mut for_them, their_value)] {
                if let Some(value) = own.get(key).filter(|_| moves_differ) {
                    merged[key] = value.clone();
                }
            }
        }
        return Some(Err([format!("{for_us:#}"), format!("{for_them:#}")]));
    }

    // Which side comes first decides only the order of what both added, and must not depend on who merges.
    let (merged, texts) =
        if ours <= theirs { (for_us, [base, ours, theirs]) } else { (for_them, [base, theirs, ours]) };
    Some(Ok(in_their_layout(&merged, texts).unwrap_or_else(|| format!("{merged:#}"))))
}

/// Merging by line keeps the layout that people or formatters gave the JSON, when it has the same result.
fn in_their_layout(merged: &Value, texts: [&str; 3]) -> Option<String> {
    let key = Key::UpdatedAt.name();
    let with_merged_time = |json: &str| {
        let own = crate::note::json::Json(json).get(key).zip(merged.get(key));
        let Some((own, time)) = own else { return format!("{json}\n") };
        let start = crate::note::lines::offset_of(json, own.0);
        format!("{}{time}{}\n", &json[..start], &json[start + own.0.len()..])
    };
    let [base, first, second] = texts.map(with_merged_time);
    let text = merge_lines(&base, &first, &second).text;
    (serde_json::from_str::<Value>(&text).ok()? == *merged).then(|| text.trim_end().to_owned())
}

/// On a conflict it takes `own`.
struct Merger {
    has_conflicts: bool,
}

impl Merger {
    fn metadata(&mut self, base: &Value, own: &Value, other: &Value) -> Value {
        self.object(base, own, other, |merger, key, [base, own, other]| {
            if key == Key::UpdatedAt.name() {
                let time = |value: &Option<&Value>| {
                    value.map(|value| (value.as_str().and_then(parse_time), value.to_string()))
                };
                return [own, other].into_iter().max_by_key(time)?.cloned();
            }
            if key == Key::Tasks.name()
                && let [Some(Value::Array(base)), Some(Value::Array(own)), Some(Value::Array(other))] =
                    [base, own, other]
            {
                return Some(merger.mirror(base, own, other).into());
            }
            merger.has_conflicts = true;
            own.cloned()
        })
    }

    /// `both_changed` is asked about each member to which the sides gave different new values.
    fn object(
        &mut self,
        base: &Value,
        own: &Value,
        other: &Value,
        both_changed: impl Fn(&mut Merger, &str, [Option<&Value>; 3]) -> Option<Value>,
    ) -> Value {
        let mut keys: Vec<&String> = Vec::new();
        for object in [base, own, other].into_iter().filter_map(Value::as_object) {
            keys.extend(object.keys().filter(|key| !keys.contains(key)).collect::<Vec<_>>());
        }
        let mut merged = Map::new();
        for key in keys {
            let values = [base, own, other].map(|object| object.get(key));
            let value = match one_change(values) {
                Some(value) => value.cloned(),
                None => both_changed(self, key, values),
            };
            merged.extend(value.map(|value| (key.clone(), value)));
        }
        merged.into()
    }

    fn mirror(&mut self, base: &[Value], own: &[Value], other: &[Value]) -> Vec<Value> {
        let ids = |entries: &[Value]| -> Vec<String> {
            entries.iter().map(|entry| id_in_base(entry, base, entries)).collect()
        };
        let sides = [base, own, other].map(|entries| (ids(entries), entries));
        let [base_ids, own_ids, other_ids] = sides.each_ref().map(|(ids, _)| ids);
        let keeps_order = |ids: &[String]| {
            ids.iter().filter(|id| base_ids.contains(id)).eq(base_ids.iter().filter(|id| ids.contains(id)))
        };
        let (first, second) = if keeps_order(own_ids) && !keeps_order(other_ids) {
            (other_ids, own_ids)
        } else {
            (own_ids, other_ids)
        };

        let mut merged = Vec::new();
        for id in first.iter().chain(second.iter().filter(|id| !first.contains(id))) {
            let entries =
                sides.each_ref().map(|(ids, entries)| Some(&entries[ids.iter().position(|own| own == id)?]));
            merged.extend(self.entry(entries));
        }
        merged
    }

    fn entry(&mut self, entries: [Option<&Value>; 3]) -> Option<Value> {
        if let Some(entry) = one_change(entries) {
            return entry.cloned();
        }
        let conflict = |merger: &mut Merger, _: &str, [_, own, _]: [Option<&Value>; 3]| {
            merger.has_conflicts = true;
            own.cloned()
        };
        match entries {
            [Some(base), Some(own), Some(other)] => Some(self.object(base, own, other, conflict)),
            _ => conflict(self, "", entries),
        }
    }
}

/// The merged value, unless the sides changed it in different ways.
fn one_change([base, own, other]: [Option<&Value>; 3]) -> Option<Option<&Value>> {
    if own == base {
        return Some(other);
    }
    (other == base || other == own).then_some(own)
}

/// An entry's id, or the one that it had before `side` renamed it.
fn id_in_base(entry: &Value, base: &[Value], side: &[Value]) -> String {
    let id = Key::Id.name();
    let title = Key::Title.name();
    if base.iter().any(|old| old[id] == entry[id]) {
        return entry[id].to_string();
    }
    let is_renamed = |old: &&Value| {
        old[title].is_string() && old[title] == entry[title] && side.iter().all(|kept| kept[id] != old[id])
    };
    let has_own_title = side.iter().filter(|other| other[title] == entry[title]).count() == 1;
    base.iter().find(is_renamed).filter(|_| has_own_title).unwrap_or(entry)[id].to_string()
}
