//! What an approval records of a text, and whether a text still matches that.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use compact_str::CompactString;
use sha2::{Digest, Sha256};

use crate::model::Part;
use crate::note::{Form, StoredText, normal, words};

/// The first 160 bits of a SHA-256.
type ShortHash = [u8; 20];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fingerprint {
    /// Of the words alone. Only earlier releases record it.
    V1([u8; 32]),
    /// With `exact`, a text that is byte for byte as approved needs no parsing.
    V2 { normal: ShortHash, exact: ShortHash },
}

impl Fingerprint {
    pub fn v1(text: &str) -> Fingerprint {
        Fingerprint::V1(Sha256::digest(text).into())
    }

    /// For a text of which every byte counts.
    fn v2(text: &str) -> Fingerprint {
        Fingerprint::V2 { normal: short_hash("", text), exact: exact_hash(text, Form::Markdown) }
    }

    pub fn parse(text: &str) -> Option<Fingerprint> {
        if let Some(hex) = text.strip_prefix("v1:") {
            return const_hex::decode_to_array(hex).ok().map(Fingerprint::V1);
        }
        let (normal, exact) = text.strip_prefix("v2:")?.split_at_checked(2 * size_of::<ShortHash>())?;
        let [normal, exact] = [normal, exact].map(|hex| const_hex::decode_to_array(hex).ok());
        Some(Fingerprint::V2 { normal: normal?, exact: exact? })
    }

    pub fn is_v1(self) -> bool {
        matches!(self, Fingerprint::V1(_))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Fingerprint::V1(hash) => write!(f, "v1:{}", const_hex::encode(hash)),
            Fingerprint::V2 { normal, exact } => {
                write!(f, "v2:{}{}", const_hex::encode(normal), const_hex::encode(exact))
            }
        }
    }
}

fn short_hash(prefix: &str, text: &str) -> ShortHash {
    let hash = Sha256::new_with_prefix(prefix).chain_update(text).finalize();
    std::array::from_fn(|at| hash[at])
}

fn exact_hash(text: &str, form: Form) -> ShortHash {
    short_hash(if form == Form::Html { "html\n" } else { "markdown\n" }, text)
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum TextKind {
    Title,
    Prose,
    Bytes,
}

/// The present text of a part. It is parsed only when it is not byte for byte as approved.
#[derive(Debug)]
pub struct PartText {
    text: Box<str>,
    form: Form,
    kind: TextKind,
    exact: ShortHash,
    /// It is under a subheading, so another part holds it too.
    pub is_nested: bool,
    /// What a `v1:` fingerprint is of, where that is not `text`.
    v1_text: Option<Box<StoredText>>,
    normal: OnceLock<ShortHash>,
    v1: OnceLock<Option<Box<Fingerprint>>>,
}

impl PartText {
    /// `None` when the part is empty.
    pub fn new(part: &Part, stored: StoredText) -> Option<PartText> {
        let StoredText { text, form } = stored;
        let kind = match part {
            Part::Title => TextKind::Title,
            _ if part.is_prose() || *part == Part::Heading => TextKind::Prose,
            _ => TextKind::Bytes,
        };
        let is_empty = match kind {
            TextKind::Bytes => text.is_empty(),
            TextKind::Prose if form == Form::Html => normal::is_blank_html(&text),
            _ => text.trim().is_empty(),
        };
        (!is_empty).then(|| PartText {
            exact: exact_hash(&text, form),
            text: text.into(),
            form,
            kind,
            is_nested: false,
            v1_text: None,
            normal: OnceLock::new(),
            v1: OnceLock::new(),
        })
    }

    pub fn with_v1_text(self, stored: StoredText) -> PartText {
        PartText { v1_text: Some(Box::new(stored)), ..self }
    }

    /// A heading's `v1:` fingerprint is of its plain words.
    pub fn with_v1_title(self, title: &str) -> PartText {
        PartText { v1: OnceLock::from(words::fingerprint_of_plain(title).map(Box::new)), ..self }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn stored(&self) -> StoredText {
        StoredText { text: self.text.to_string(), form: self.form }
    }

    fn normal(&self) -> &ShortHash {
        self.normal.get_or_init(|| match self.kind {
            TextKind::Title => short_hash("", &normal::of_plain(&self.text)),
            TextKind::Prose => short_hash("", &normal::of(&self.text, self.form)),
            TextKind::Bytes => short_hash("", &self.text),
        })
    }

    /// `None` when it has no words.
    pub fn v1(&self) -> Option<Fingerprint> {
        let of_words = || match (self.kind, &self.v1_text) {
            (TextKind::Title, _) => words::fingerprint_of_plain(&self.text),
            (TextKind::Prose, Some(own)) => words::fingerprint(&own.text, own.form),
            (TextKind::Prose, None) => words::fingerprint(&self.text, self.form),
            (TextKind::Bytes, _) => Some(Fingerprint::v1(&self.text)),
        };
        self.v1.get_or_init(|| of_words().map(Box::new)).as_deref().copied()
    }

    fn has(&self, fingerprint: &Fingerprint) -> bool {
        match fingerprint {
            Fingerprint::V1(_) => self.v1().as_ref() == Some(fingerprint),
            Fingerprint::V2 { normal, exact } => *exact == self.exact || normal == self.normal(),
        }
    }
}

/// What is compared of a part. Two are equal when going from one to the other is no change.
#[derive(Debug, Clone)]
pub enum PartValue {
    Text(Arc<PartText>),
    /// What a decision recorded of a text.
    Recorded(Fingerprint),
    /// Sorted, with spaces between. They are kept, so that a renamed task can be followed.
    Ids {
        ids: CompactString,
        is_v1: bool,
    },
}

impl PartValue {
    /// `None` when the part is empty.
    pub fn of(part: &Part, stored: StoredText) -> Option<PartValue> {
        if part.holds_ids() {
            return (!stored.text.is_empty()).then(|| PartValue::ids(stored.text.split_whitespace()));
        }
        PartText::new(part, stored).map(PartValue::from)
    }

    pub fn ids<'a>(ids: impl Iterator<Item = &'a str>) -> PartValue {
        let mut ids: Vec<_> = ids.collect();
        ids.sort_unstable();
        ids.dedup();
        PartValue::Ids { ids: ids.join(" ").into(), is_v1: false }
    }

    pub fn fingerprint(&self) -> Fingerprint {
        match self {
            PartValue::Text(text) => Fingerprint::V2 { normal: *text.normal(), exact: text.exact },
            PartValue::Recorded(fingerprint) => *fingerprint,
            PartValue::Ids { ids, is_v1: true } => Fingerprint::v1(ids),
            PartValue::Ids { ids, is_v1: false } => Fingerprint::v2(ids),
        }
    }

    pub fn is_v1(&self) -> bool {
        matches!(self, PartValue::Recorded(Fingerprint::V1(_)) | PartValue::Ids { is_v1: true, .. })
    }

    pub fn text(&self) -> Option<&PartText> {
        if let PartValue::Text(text) = self { Some(text) } else { None }
    }

    /// `None` for a fingerprint, whose text is in the log.
    pub fn stored(&self) -> Option<StoredText> {
        match self {
            PartValue::Text(text) => Some(text.stored()),
            PartValue::Recorded(_) => None,
            PartValue::Ids { ids, .. } => Some(StoredText::plain(ids)),
        }
    }
}

impl From<PartText> for PartValue {
    fn from(text: PartText) -> PartValue {
        PartValue::Text(Arc::new(text))
    }
}

impl PartialEq for PartValue {
    fn eq(&self, other: &PartValue) -> bool {
        use PartValue::{Ids, Recorded, Text};
        match (self, other) {
            (Text(a), Text(b)) => a.exact == b.exact || a.normal() == b.normal(),
            (Text(text), Recorded(fingerprint)) | (Recorded(fingerprint), Text(text)) => {
                text.has(fingerprint)
            }
            (Recorded(a), Recorded(b)) => a == b,
            (Ids { ids: a, .. }, Ids { ids: b, .. }) => a == b,
            _ => false,
        }
    }
}

/// For telling whether the present texts are still those that were shown.
impl Hash for PartValue {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match self {
            PartValue::Text(text) => text.normal().hash(hasher),
            PartValue::Recorded(fingerprint) => fingerprint.hash(hasher),
            PartValue::Ids { ids, .. } => ids.hash(hasher),
        }
    }
}
