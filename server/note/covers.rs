//! The `covers` of a decision: for each note, the fingerprints and texts of the parts that differ from the
//! decision before.

use std::borrow::Cow;
use std::collections::BTreeMap;

use compact_str::CompactString;
use pulldown_cmark::{Options, Parser};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::{Document, Form};
use crate::model::Part;
use crate::note::{Coverage, Fingerprint, PartValue, body, normal};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Covers {
    pub entries: Box<[CoverEntry]>,
    /// It is damaged, or has a fingerprint or a part that this version does not know.
    pub is_unknown: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct CoverEntry {
    /// Empty for the note whose log it is in.
    pub id: CompactString,
    pub is_removed: bool,
    /// `None` for a part that has become empty.
    pub parts: Vec<(Part, Option<PartValue>)>,
}

/// A part's text. Prose is markup in `form`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct StoredText {
    pub text: String,
    pub form: Form,
}

/// The texts that a note's log keeps, by their fingerprints.
pub struct StoredTexts(FxHashMap<Fingerprint, StoredText>);

#[derive(Deserialize, Default)]
#[serde(default)]
struct WrittenEntry<'a> {
    #[serde(borrow)]
    id: Cow<'a, str>,
    removed: bool,
    form: Form,
    #[serde(borrow)]
    fingerprints: BTreeMap<&'a str, Option<&'a str>>,
    #[serde(borrow)]
    texts: BTreeMap<&'a str, &'a RawValue>,
}

impl WrittenEntry<'_> {
    fn text(&self, name: &str) -> Option<String> {
        serde_json::from_str(self.texts.get(name)?.get()).ok()
    }

    /// A text counts only for a fingerprint that it really has, so an edited log cannot hide a difference.
    fn checked_text(&self, name: &str) -> Option<(Fingerprint, StoredText)> {
        let (part, fingerprint) = (Part::parse(name)?, Fingerprint::parse((*self.fingerprints.get(name)?)?)?);
        let is_markup = part.is_prose() || part == Part::Heading && !fingerprint.is_v1();
        let forms =
            [self.form, Form::Markdown].into_iter().filter(|form| is_markup || *form == Form::Markdown);
        // The `v1:` fingerprint of a heading is that of a title.
        let part = if part == Part::Heading && !is_markup { Part::Title } else { part };
        let text = self.text(name)?;
        let has_it = |stored: &StoredText| {
            let value = PartValue::of(&part, stored.clone());
            value.is_some_and(|own| match fingerprint {
                Fingerprint::V1(_) => own == PartValue::Recorded(fingerprint),
                Fingerprint::V2 { .. } => own.fingerprint() == fingerprint,
            })
        };
        forms
            .map(|form| StoredText { text: text.clone(), form })
            .find(has_it)
            .map(|stored| (fingerprint, stored))
    }

    fn read(&self) -> Option<CoverEntry> {
        let mut parts = Vec::with_capacity(self.fingerprints.len());
        for (name, fingerprint) in &self.fingerprints {
            let part = Part::parse(name)?;
            let value = match fingerprint {
                Some(fingerprint) => Some(self.value(&part, Fingerprint::parse(fingerprint)?)?),
                None => None,
            };
            parts.push((part, value));
        }
        Some(CoverEntry { id: self.id.as_ref().into(), is_removed: self.removed, parts })
    }

    fn value(&self, part: &Part, fingerprint: Fingerprint) -> Option<PartValue> {
        if !part.holds_ids() {
            return Some(PartValue::Recorded(fingerprint));
        }
        let ids = PartValue::Ids { ids: self.text(&part.name())?.into(), is_v1: fingerprint.is_v1() };
        (ids.fingerprint() == fingerprint).then_some(ids)
    }
}

impl Covers {
    pub fn applied_to(&self, mut coverage: Coverage) -> Coverage {
        for entry in &self.entries {
            if entry.is_removed {
                coverage.remove(&entry.id);
                continue;
            }
            let parts = coverage.get_or_add(&entry.id);
            entry.parts.iter().for_each(|(part, value)| parts.set(part, value.clone()));
        }
        coverage.shrink_to_fit();
        coverage
    }

    pub fn read(json: &str) -> Covers {
        let written = serde_json::from_str::<Vec<WrittenEntry>>(json).ok();
        let entries =
            written.and_then(|written| written.iter().map(WrittenEntry::read).collect::<Option<Box<[_]>>>());
        Covers { is_unknown: entries.is_none(), entries: entries.unwrap_or_default() }
    }
}

/// One entry of `covers`, as it is written.
#[derive(Default, Serialize)]
pub struct CoverRecord {
    #[serde(skip_serializing_if = "str::is_empty")]
    id: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    removed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    form: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    texts: Option<Map<String, Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fingerprints: Option<Map<String, Value>>,
}

impl CoverEntry {
    /// `texts` has those of its parts that are to be kept.
    pub fn record(&self, texts: &[(Part, StoredText)]) -> CoverRecord {
        let record =
            CoverRecord { id: self.id.to_string(), removed: self.is_removed, ..CoverRecord::default() };
        if self.is_removed {
            return record;
        }
        let (mut fingerprints, mut kept) = (Map::new(), Map::new());
        for (part, value) in &self.parts {
            let fingerprint = value.as_ref().map(|value| value.fingerprint().to_string());
            fingerprints.insert(part.name().into(), fingerprint.into());
            if let Some(PartValue::Ids { ids, .. }) = value {
                kept.insert(part.name().into(), ids.as_str().into());
            } else if let Some((_, stored)) = texts.iter().find(|(own, _)| own == part) {
                kept.insert(part.name().into(), stored.text.as_str().into());
            }
        }
        let form = texts.iter().any(|(_, stored)| stored.form == Form::Html).then_some("html");
        CoverRecord { form, texts: Some(kept), fingerprints: Some(fingerprints), ..record }
    }
}

impl StoredText {
    pub fn plain(text: &str) -> StoredText {
        StoredText { text: text.to_owned(), form: Form::default() }
    }

    pub fn markup_in(&self, form: Form) -> String {
        if self.form == form {
            return self.text.clone();
        }
        if form == Form::Markdown {
            let converted = body::markup(&body::text(&self.text, Form::Html), "", form, &|_, _| true);
            let is_same = normal::of(&converted, form) == normal::of(&self.text, Form::Html);
            // Markdown may hold HTML as it is.
            return if is_same { converted } else { self.text.clone() };
        }
        let mut html = String::new();
        let options = Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TABLES;
        pulldown_cmark::html::push_html(&mut html, Parser::new_ext(&self.text, options));
        html.trim_end().to_owned()
    }
}

impl StoredTexts {
    pub fn of(document: &Document) -> StoredTexts {
        let mut texts = FxHashMap::default();
        for (_, event) in document.events() {
            let details = event.details.unwrap_or_default();
            for json in ["covers", "rejected"].iter().filter_map(|key| Some(details.get(key)?.to_string())) {
                for entry in serde_json::from_str::<Vec<WrittenEntry>>(&json).unwrap_or_default() {
                    texts.extend(entry.texts.keys().filter_map(|name| entry.checked_text(name)));
                }
            }
        }
        StoredTexts(texts)
    }

    /// An absent value has the empty text. `None` when the log does not keep it.
    pub fn get(&self, value: Option<&PartValue>) -> Option<StoredText> {
        match value {
            None => Some(StoredText::default()),
            Some(PartValue::Recorded(fingerprint)) => self.0.get(fingerprint).cloned(),
            Some(value) => value.stored(),
        }
    }
}
