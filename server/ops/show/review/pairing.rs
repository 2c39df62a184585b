//! Which unit of an earlier text became which of the present one.

use std::time::Duration;

use rustc_hash::FxHashSet;
use similar::{DiffTag, TextDiff};

use super::source::{Source, Unit};
use crate::ops::show::invisible::is_unspaced;

/// Two units that share less of their words than this are different ones.
const LEAST_LIKENESS: f32 = 0.3;
/// Past this many comparisons, a changed run is shown as removed and added.
const MOST_COMPARISONS: usize = 40_000;

/// Places in the two lists of units, rising on both sides.
pub fn pairs(old: &Source, new: &Source) -> Vec<(usize, usize)> {
    let [old_texts, new_texts] = [old, new].map(|source| {
        source.units.iter().map(|unit| source.text[unit.range.clone()].trim_end()).collect::<Vec<_>>()
    });
    let diff = TextDiff::configure().timeout(Duration::from_millis(200)).diff_slices(&old_texts, &new_texts);
    let changed = || diff.ops().iter().filter(|op| op.tag() != DiffTag::Equal);
    let gone: FxHashSet<_> = changed().flat_map(|op| &old_texts[op.old_range()]).collect();
    let moved: FxHashSet<_> =
        changed().flat_map(|op| &new_texts[op.new_range()]).filter(|text| gone.contains(text)).collect();
    // A unit that only moved is nobody else's earlier version.
    let words = |source: &'_ Source, texts: &[&str], at: usize| match moved.contains(&texts[at]) {
        true => FxHashSet::default(),
        false => words_of(&source.units[at]),
    };
    let mut pairs = Vec::new();
    for (tag, olds, news) in diff.ops().iter().map(|op| op.as_tag_tuple()) {
        if tag == DiffTag::Equal {
            pairs.extend(olds.zip(news));
        } else if olds.len() * news.len() <= MOST_COMPARISONS {
            let old_words: Vec<_> = olds.clone().map(|at| words(old, &old_texts, at)).collect();
            let new_words: Vec<_> = news.clone().map(|at| words(new, &new_texts, at)).collect();
            let alike = most_alike(&old_words, &new_words);
            pairs.extend(alike.into_iter().map(|(a, b)| (olds.start + a, news.start + b)));
        }
    }
    pairs
}

type Words = FxHashSet<String>;

fn words_of(unit: &Unit) -> Words {
    let spaced = unit.words.split(|c: char| !c.is_alphanumeric() || is_unspaced(c));
    let all = spaced.chain(unit.words.matches(is_unspaced));
    all.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn likeness(a: &Words, b: &Words) -> f32 {
    2.0 * a.intersection(b).count() as f32 / (a.len() + b.len()).max(1) as f32
}

/// The pairs, in order, whose likenesses have the greatest sum.
fn most_alike(old: &[Words], new: &[Words]) -> Vec<(usize, usize)> {
    // The best sum for what follows each two places.
    let mut best = vec![vec![0.0_f32; new.len() + 1]; old.len() + 1];
    for a in (0..old.len()).rev() {
        for b in (0..new.len()).rev() {
            let own = likeness(&old[a], &new[b]);
            let paired = if own >= LEAST_LIKENESS { own + best[a + 1][b + 1] } else { 0.0 };
            best[a][b] = paired.max(best[a + 1][b]).max(best[a][b + 1]);
        }
    }
    let (mut pairs, mut a, mut b) = (Vec::new(), 0, 0);
    while a < old.len() && b < new.len() {
        if best[a][b] == best[a + 1][b] {
            a += 1;
        } else if best[a][b] == best[a][b + 1] {
            b += 1;
        } else {
            pairs.push((a, b));
            (a, b) = (a + 1, b + 1);
        }
    }
    pairs
}
