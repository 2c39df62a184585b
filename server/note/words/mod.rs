//! Prose reduced to its words, for the `v1:` fingerprints of earlier releases. They depend on every detail here.

mod html;
mod markdown;
#[cfg(test)]
mod tests;
mod writer;

pub use markdown::definitions_for;
use unicode_normalization::UnicodeNormalization;

use self::writer::Writer;
use super::Form;
use crate::note::Fingerprint;

fn write(markup: &str, form: Form) -> String {
    let mut writer = Writer::default();
    match form {
        Form::Markdown => markdown::write(markup, &mut writer),
        Form::Html => html::write(markup, &mut writer),
    }
    writer.finish()
}

/// `None` when there are no words.
pub fn fingerprint(markup: &str, form: Form) -> Option<Fingerprint> {
    if markup.trim().is_empty() {
        return None;
    }
    fingerprint_of_plain(&write(markup, form))
}

pub fn fingerprint_of_plain(text: &str) -> Option<Fingerprint> {
    let mut words = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        // These scripts have no spaces, so a formatter may break a line anywhere.
        let is_line_break = words.ends_with(is_unspaced_script) && word.starts_with(is_unspaced_script);
        if !words.is_empty() && !is_line_break {
            words.push(' ');
        }
        words.push_str(word);
    }
    if !words.is_ascii() {
        words = words.nfc().collect();
    }
    (!words.is_empty()).then(|| Fingerprint::v1(&words))
}

fn is_unspaced_script(c: char) -> bool {
    matches!(c, '\u{2e80}'..='\u{312f}' | '\u{3400}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}')
}
