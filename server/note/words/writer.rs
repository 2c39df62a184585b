//! Collects the words that either reader finds.

/// The languages whose code blocks Prettier rewrites.
const FORMATTED: &[&str] = &[
    "cjs",
    "css",
    "gql",
    "graphql",
    "javascript",
    "js",
    "json",
    "json5",
    "jsonc",
    "jsx",
    "less",
    "mjs",
    "scss",
    "ts",
    "tsx",
    "typescript",
    "yaml",
    "yml",
];

#[derive(Default)]
pub struct Writer {
    finished: String,
    line: String,
    /// The language, while a code block is open.
    code: Option<String>,
    /// Where the open link's text starts in `line`, and its target.
    link: Option<(usize, String)>,
}

impl Writer {
    pub fn text(&mut self, text: &str) {
        self.line.push_str(text);
    }

    pub fn strike(&mut self) {
        self.text("~~");
    }

    pub fn start_link(&mut self, target: &str, title: &str) {
        self.end_link();
        self.link = Some((self.line.len(), format!("{target} {title}").trim().to_owned()));
    }

    pub fn end_link(&mut self) {
        let Some((start, target)) = self.link.take() else { return };
        // An editor may make a link of an address that was plain text.
        let text = self.line[start..].trim();
        if !target
            .strip_suffix(text)
            .is_some_and(|scheme| matches!(scheme, "" | "mailto:" | "http://" | "https://"))
        {
            self.text(&format!(" ({target})"));
        }
    }

    pub fn start_code(&mut self) {
        self.end_line();
        self.code = Some(String::new());
    }

    pub fn set_language(&mut self, language: &str) {
        if let Some(code) = &mut self.code {
            *code = language.to_ascii_lowercase();
        }
    }

    pub fn end_code(&mut self) {
        let Some(language) = self.code.take() else { return };
        self.end_link();
        let code = std::mem::take(&mut self.line);
        match FORMATTED.contains(&language.as_str()) {
            true => self.finished.extend(code.chars().flat_map(without_style)),
            false => self.finished.push_str(code.trim_end()),
        }
        self.finished.push('\n');
    }

    pub fn end_line(&mut self) {
        if self.code.is_some() {
            return self.text("\n");
        }
        self.end_link();
        let line = self.line.trim();
        let words = without_marks(line);
        if !words.is_empty() {
            self.finished.push_str(words);
            self.finished.push('\n');
        }
        self.line.clear();
    }

    pub fn finish(mut self) -> String {
        self.end_code();
        self.end_line();
        self.finished.truncate(self.finished.trim_end().len());
        self.finished
    }
}

/// A line without its bullet or number and its box, which an HTML note may hold as text.
fn without_marks(line: &str) -> &str {
    let is_bullet = |word: &str| {
        let number = word.strip_suffix(['.', ')']).unwrap_or_default();
        matches!(word, "-" | "*" | "+")
            || (1..=2).contains(&number.len()) && number.bytes().all(|b| b.is_ascii_digit())
    };
    let line = match line.split_once(char::is_whitespace) {
        Some((first, rest)) if is_bullet(first) => rest.trim_start(),
        _ => line,
    };
    ["[ ]", "[x]", "[X]"].iter().find_map(|mark| line.strip_prefix(mark)).map_or(line, str::trim_start)
}

/// Sets operators apart, and leaves out the punctuation that a formatter adds or takes away.
fn without_style(c: char) -> impl Iterator<Item = char> {
    let (characters, count) = match c {
        ';' | ',' | '(' | ')' | '"' | '\'' => ([' '; 3], 1),
        _ if c.is_ascii_punctuation() && c != '_' => ([' ', c, ' '], 3),
        _ => ([c; 3], 1),
    };
    characters.into_iter().take(count)
}
