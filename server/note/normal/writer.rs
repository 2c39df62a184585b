//! Collects the normal form that either reader finds.

use std::fmt::Write;

const BOXES: [&str; 3] = ["[ ]", "[x]", "[X]"];
/// Each `0` stands for a digit.
const DONE_DATE: &str = "✅ 0000-00-00";

#[derive(Default)]
pub struct Writer {
    written: String,
    /// The blanks since the last character. What comes next decides whether they count.
    blanks: String,
    is_in_paragraph: bool,
    /// Where the text of a list item starts, while it could still turn out to be a box.
    item_start: Option<usize>,
    allows_done_date: bool,
}

impl Writer {
    pub fn text(&mut self, text: &str) {
        for c in text.chars() {
            match c {
                ' ' | '\t' | '\n' => self.blank(c),
                _ => {
                    self.go_on_with(c);
                    self.written.push(c);
                    // A single one starts a mark.
                    self.written.extend((c == '\0').then_some(c));
                }
            }
        }
    }

    /// Something within a paragraph that is no text. `source` counts byte for byte.
    pub fn mark(&mut self, name: &str, source: &str) {
        self.go_on_with('\0');
        self.write_mark(name, source);
    }

    /// The start or end of a block other than a paragraph.
    pub fn block(&mut self, name: &str, source: &str) {
        self.end_paragraph();
        (self.item_start, self.allows_done_date) = (None, false);
        self.write_mark(name, source);
    }

    /// `number` is as it is written, and empty for a bullet.
    pub fn start_item(&mut self, number: &str) {
        self.block("item", number);
        self.item_start = Some(self.written.len());
    }

    pub fn check_box(&mut self) {
        self.write_mark("box", "");
        (self.item_start, self.allows_done_date) = (None, true);
    }

    pub fn code_block(&mut self, opening: &str, code: &str) {
        self.block("fence", opening);
        self.block("code block", code.strip_suffix('\n').unwrap_or(code));
    }

    pub fn link(&mut self, name: &str, target: &str, title: &str) {
        self.mark(name, target);
        self.mark("title", title);
    }

    /// HTML that has no meaning of its own here, such as a comment.
    pub fn html(&mut self, source: &str) {
        if source.to_ascii_lowercase().contains("<pre") {
            return self.mark("html", source.trim());
        }
        let lines: Vec<_> = source.trim().lines().map(|line| line.trim_end_matches([' ', '\t'])).collect();
        self.mark("html", &lines.join("\n"));
    }

    pub fn end_paragraph(&mut self) {
        self.blank('\n');
        if self.is_in_paragraph {
            self.write_mark("paragraph", "");
            (self.item_start, self.allows_done_date) = (None, false);
        }
        self.is_in_paragraph = false;
    }

    pub fn finish(mut self) -> String {
        self.end_paragraph();
        self.written
    }

    fn write_mark(&mut self, name: &str, source: &str) {
        let _ = write!(self.written, "\0{name} {}:{source}\0.", source.len());
    }

    fn blank(&mut self, blank: char) {
        if let Some(start) = self.item_start.filter(|start| BOXES.contains(&&self.written[*start..])) {
            self.written.truncate(start);
            self.is_in_paragraph = false;
            self.check_box();
        }
        if blank == '\n' && self.allows_done_date {
            self.drop_done_date();
        }
        self.blanks.push(blank);
    }

    fn drop_done_date(&mut self) {
        let Some(start) = self.written.len().checked_sub(DONE_DATE.len()) else { return };
        let fits = |(own, wanted): (&u8, u8)| *own == wanted || wanted == b'0' && own.is_ascii_digit();
        if self.written.as_bytes()[start..].iter().zip(DONE_DATE.bytes()).all(fits) {
            self.written.truncate(self.written[..start].trim_end_matches(' ').len());
            self.allows_done_date = false;
        }
    }

    /// Writes the blanks that stand before `next`, if they count.
    fn go_on_with(&mut self, next: char) {
        if self.is_in_paragraph && !self.blanks.is_empty() {
            let blanks = if self.blanks.contains('\n') { " " } else { &self.blanks };
            let is_unspaced = is_chinese_or_japanese(next) || self.written.ends_with(is_chinese_or_japanese);
            if !(is_unspaced && blanks == " ") {
                self.written.push_str(blanks);
            }
        }
        self.blanks.clear();
        self.is_in_paragraph = true;
    }
}

/// These scripts need no blanks, so a formatter may break a line anywhere.
fn is_chinese_or_japanese(c: char) -> bool {
    matches!(c, '\u{2e80}'..='\u{2fdf}' | '\u{3001}'..='\u{312f}' | '\u{31f0}'..='\u{31ff}' | '\u{3400}'..='\u{9fff}'
        | '\u{f900}'..='\u{faff}' | '\u{ff01}'..='\u{ff9f}' | '\u{20000}'..='\u{323af}')
}
