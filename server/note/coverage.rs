//! All that one approval covers, and how two such states differ.

use std::borrow::Cow;
use std::collections::BTreeMap;

use compact_str::CompactString;

use crate::model::{DifferenceKind, Part};
use crate::note::{PartValue, bare_heading};

/// The parts of one note, in order. An empty part is left out.
#[derive(Debug, Clone, Default, PartialEq, Hash)]
pub struct Parts(Vec<(Part, PartValue)>);

impl Parts {
    pub fn get(&self, part: &Part) -> Option<&PartValue> {
        self.0.iter().find(|(own, _)| own == part).map(|(_, value)| value)
    }

    pub fn set(&mut self, part: &Part, value: Option<PartValue>) {
        self.0.retain(|(own, _)| own != part);
        if let Some(value) = value {
            // An index holds several of these for each note, so none keeps spare room.
            self.0.reserve_exact(1);
            self.0.insert(self.0.partition_point(|(own, _)| own < part), (part.clone(), value));
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &(Part, PartValue)> + Clone {
        self.0.iter()
    }

    pub fn only(&self, is_wanted: impl Fn(&Part) -> bool) -> Parts {
        self.iter().filter(|(part, _)| is_wanted(part)).cloned().collect()
    }

    pub fn has_v1(&self) -> bool {
        self.iter().any(|(_, value)| value.is_v1())
    }

    /// Whether an approval of these parts has a say in a part that is `now`. It has none in a section that was first
    /// written later, and a `v1:` approval none in what its release did not see.
    pub fn covers(&self, part: &Part, now: Option<&PartValue>) -> bool {
        match (part, self.get(part), now) {
            (Part::Section(_), None, _) => false,
            (_, None, Some(PartValue::Text(text))) => !self.has_v1() || text.v1().is_some(),
            _ => true,
        }
    }

    /// These present parts, as far as the approval of `earlier` has a say in them.
    pub fn covered_by(&self, earlier: &Parts) -> Parts {
        let covered = |(part, value): &(Part, PartValue)| {
            let is_first_written = |approved: &&PartValue| {
                *approved != value
                    && bare_heading(part).is_some_and(|bare| PartValue::from(bare) == **approved)
            };
            let value = earlier.get(part).filter(is_first_written).unwrap_or(value);
            earlier.covers(part, Some(value)).then(|| (part.clone(), value.clone()))
        };
        self.iter().filter_map(covered).collect()
    }

    /// The parts that `other` has otherwise, or that only one of the two has.
    pub fn differing(&self, other: &Parts) -> Vec<Part> {
        if self == other {
            return Vec::new();
        }
        let all = self.iter().chain(other.iter()).map(|(part, _)| part);
        let mut parts: Vec<_> = all.filter(|part| self.get(part) != other.get(part)).cloned().collect();
        parts.sort();
        parts.dedup();
        parts
    }
}

impl FromIterator<(Part, PartValue)> for Parts {
    fn from_iter<I: IntoIterator<Item = (Part, PartValue)>>(parts: I) -> Parts {
        let mut parts: Vec<_> = parts.into_iter().collect();
        parts.sort_by(|a, b| a.0.cmp(&b.0));
        parts.shrink_to_fit();
        Parts(parts)
    }
}

/// The parts of each note, sorted by its id. Most hold one note, for which a map would allocate room for eleven.
#[derive(Debug, Clone, Default, PartialEq, Hash)]
pub struct Coverage(Vec<(CompactString, Parts)>);

/// The id of the note that was decided on. Its real id is left out, so that it can be renamed.
pub const ITSELF: &str = "";

#[derive(Debug, Clone, PartialEq)]
pub struct Difference {
    pub id: CompactString,
    pub kind: DifferenceKind,
    pub parts: Vec<Part>,
}

impl FromIterator<(CompactString, Parts)> for Coverage {
    fn from_iter<I: IntoIterator<Item = (CompactString, Parts)>>(notes: I) -> Coverage {
        Coverage(BTreeMap::from_iter(notes).into_iter().collect())
    }
}

impl Coverage {
    fn position(&self, id: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(own, _)| own.as_str().cmp(id))
    }

    pub fn get(&self, id: &str) -> Option<&Parts> {
        self.position(id).ok().map(|at| &self.0[at].1)
    }

    pub fn get_or_add(&mut self, id: &str) -> &mut Parts {
        let at = self.position(id).unwrap_or_else(|at| {
            self.0.insert(at, (id.into(), Parts::default()));
            at
        });
        &mut self.0[at].1
    }

    pub fn remove(&mut self, id: &str) {
        if let Ok(at) = self.position(id) {
            self.0.remove(at);
        }
    }

    pub fn notes(&self) -> &[(CompactString, Parts)] {
        &self.0
    }

    pub fn shrink_to_fit(&mut self) {
        self.0.shrink_to_fit();
    }

    pub fn value(&self, id: &str, part: &Part) -> Option<&PartValue> {
        self.get(id)?.get(part)
    }

    /// What it takes to get from this state to `later`.
    pub fn differences(&self, later: &Coverage) -> Vec<Difference> {
        if self == later {
            return Vec::new();
        }
        let none = Parts::default();
        let mut differences = Vec::new();
        for (id, parts) in &later.0 {
            let earlier = self.get(id);
            let kind = if earlier.is_some() { DifferenceKind::Edited } else { DifferenceKind::Added };
            let parts = earlier.unwrap_or(&none).differing(parts);
            if kind == DifferenceKind::Added || !parts.is_empty() {
                differences.push(Difference { id: id.clone(), kind, parts });
            }
        }
        for (id, parts) in self.0.iter().filter(|(id, _)| later.get(id).is_none()) {
            differences.push(Difference {
                id: id.clone(),
                kind: DifferenceKind::Removed,
                parts: parts.differing(&none),
            });
        }
        differences
    }

    /// What a decision must record to get from this state to `later`: the differences, and each part that has
    /// only a `v1:` fingerprint so far.
    pub fn updates(&self, later: &Coverage) -> Vec<Difference> {
        let mut earlier = self.clone();
        for (id, parts) in &mut earlier.0 {
            let is_outdated = |part: &Part, value: &PartValue| {
                value.is_v1() && later.value(id, part).is_some_and(|new| !new.is_v1())
            };
            parts.0.retain(|(part, value)| !is_outdated(part, value));
        }
        earlier.differences(later)
    }

    pub fn has_v1(&self) -> bool {
        self.0.iter().any(|(_, parts)| parts.has_v1())
    }

    /// Takes one difference over from `later`, and leaves the rest as it is.
    pub fn accept(&mut self, difference: &Difference, later: &Coverage) {
        let id = &difference.id;
        match (difference.kind, later.get(id)) {
            (DifferenceKind::Edited, Some(new)) if self.get(id).is_some() => {
                let own = self.get_or_add(id);
                difference.parts.iter().for_each(|part| own.set(part, new.get(part).cloned()))
            }
            (DifferenceKind::Edited, _) => {}
            (_, Some(new)) => self.get_or_add(id).clone_from(new),
            (_, None) => self.remove(id),
        }
    }

    /// The same state under the ids that its tasks have in `later`. A task counts as renamed when its id is gone
    /// and a new one has its content, or at least its title.
    pub fn with_ids_of(&self, later: &Coverage, still_exists: impl Fn(&str) -> bool) -> Cow<'_, Coverage> {
        let mut gone: Vec<_> =
            self.0.iter().filter(|(id, _)| later.get(id).is_none() && !still_exists(id)).collect();
        if gone.is_empty() {
            return Cow::Borrowed(self);
        }
        let mut new: Vec<_> = later.0.iter().filter(|(id, _)| self.get(id).is_none()).collect();
        let likenesses: [fn(&Parts, &Parts) -> bool; 3] = [
            |a, b| a == b,
            |a, b| a.differing(b).iter().all(|part| part.holds_ids() || !a.covers(part, b.get(part))),
            |a, b| a.get(&Part::Title) == b.get(&Part::Title),
        ];
        let mut renamed = BTreeMap::new();
        for is_like in likenesses {
            gone.retain(|(old_id, parts)| {
                let Some(at) = new.iter().position(|(_, other)| is_like(parts, other)) else { return true };
                renamed.insert(old_id.as_str(), new.remove(at).0.as_str());
                false
            });
        }
        Cow::Owned(self.renamed(&renamed))
    }

    fn renamed<'a>(&'a self, renamed: &BTreeMap<&str, &'a str>) -> Coverage {
        let new_id = |id: &'a str| renamed.get(id).copied().unwrap_or(id);
        let with_new_ids = |(part, value): &'a (Part, PartValue)| match value {
            PartValue::Ids { ids, .. } => (part.clone(), PartValue::ids(ids.split(' ').map(new_id))),
            words => (part.clone(), words.clone()),
        };
        self.0
            .iter()
            .map(|(id, parts)| (new_id(id).into(), parts.iter().map(with_new_ids).collect()))
            .collect()
    }
}
