//! Text without what a search overlooks: case, accents, and the choice among a letter's encodings.

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut folded = String::with_capacity(text.len());
    text.chars().for_each(|c| push_folded(c, &mut folded));
    folded.make_ascii_lowercase();
    folded
}

/// The offset in `text` of the character that gave the byte at `offset` of its folded form.
pub fn unfolded_offset(text: &str, offset: usize) -> usize {
    let mut folded = String::new();
    let reaches_offset = |(_, c): &(usize, char)| {
        push_folded(*c, &mut folded);
        folded.len() > offset
    };
    text.char_indices().find(reaches_offset).map_or(text.len(), |(at, _)| at)
}

/// Folding splits a Korean syllable and a voiced kana, and a match must not end inside one.
pub fn continues_letter(c: char) -> bool {
    matches!(c, '\u{3099}' | '\u{309a}' | '\u{11a8}'..='\u{11ff}')
}

fn push_folded(c: char, folded: &mut String) {
    if c.is_ascii() {
        return folded.push(c);
    }
    decompose_compatible(c, |part| {
        for lower in part.to_lowercase().filter(|c| !is_overlooked(*c)) {
            match plain_spelling(lower) {
                Some(plain) => folded.push_str(plain),
                None => folded.push(lower),
            }
        }
    });
}

/// Accents, Hebrew and Arabic vowel points, and what is invisible. The marks of other scripts are letters.
fn is_overlooked(c: char) -> bool {
    match c {
        '\u{300}'..='\u{36f}' | '\u{1ab0}'..='\u{1aff}' | '\u{1dc0}'..='\u{1dff}' => true,
        '\u{591}'..='\u{5c7}' | '\u{64b}'..='\u{65f}' | '\u{670}' => is_combining_mark(c),
        '\u{ad}' | '\u{640}' | '\u{200b}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' => true,
        _ => false,
    }
}

/// For the characters that Unicode does not decompose.
fn plain_spelling(c: char) -> Option<&'static str> {
    Some(match c {
        'ß' => "ss",
        'æ' => "ae",
        'œ' => "oe",
        'ø' => "o",
        'ł' => "l",
        'đ' => "d",
        'ħ' => "h",
        'ı' => "i",
        'ς' => "σ",
        '‘' | '’' => "'",
        '“' | '”' => "\"",
        _ => return None,
    })
}
