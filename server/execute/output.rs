//! A command's output, of which only the last lines are kept.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use parking_lot::Mutex;

const LINES_KEPT: usize = 20;
/// How many bytes of a line are kept.
const LONGEST_KEPT: usize = 200;
/// A longer line is shown in pieces.
const LONGEST_SHOWN: u64 = 16 << 10;
/// A process that is beyond our reach may hold the pipe open for good.
const PATIENCE: Duration = Duration::from_secs(5);

pub struct Output {
    lines: Arc<Mutex<VecDeque<String>>>,
    ended: mpsc::Receiver<()>,
}

impl Output {
    pub fn follow(pipe: impl Read + Send + 'static, show: fn(&str)) -> Output {
        let (end, ended) = mpsc::channel();
        let lines = Arc::<Mutex<VecDeque<String>>>::default();
        let kept = lines.clone();
        std::thread::spawn(move || {
            let (mut pipe, mut piece, mut begins_line) = (BufReader::new(pipe), Vec::new(), true);
            while pipe.by_ref().take(LONGEST_SHOWN).read_until(b'\n', &mut piece).is_ok_and(|read| read > 0) {
                let text = as_text(&piece);
                if begins_line {
                    keep(&mut kept.lock(), &text);
                }
                show(&text);
                begins_line = piece.ends_with(b"\n");
                piece.clear();
            }
            let _ = end.send(());
        });
        Output { lines, ended }
    }

    pub fn last_lines(self) -> String {
        let _ = self.ended.recv_timeout(PATIENCE);
        self.lines.lock().make_contiguous().join("\n").trim_end().to_owned()
    }
}

/// What a terminal would show in the end: no escape codes, and nothing that a progress bar wrote over.
fn as_text(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    let last = text.trim_end_matches(['\r', '\n']).rsplit('\r').next().unwrap_or_default();
    if !last.contains(char::is_control) {
        return last.to_owned();
    }
    anstream::adapter::strip_str(last).to_string().replace(|c: char| c.is_control() && c != '\t', "")
}

fn keep(lines: &mut VecDeque<String>, line: &str) {
    if lines.len() == LINES_KEPT {
        lines.pop_front();
    }
    let end = line.floor_char_boundary(LONGEST_KEPT);
    lines.push_back(format!("{}{}", &line[..end], if end < line.len() { "…" } else { "" }));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(output: impl Into<Vec<u8>>) -> String {
        Output::follow(std::io::Cursor::new(output.into()), |_| {}).last_lines()
    }

    #[test]
    fn only_the_last_lines_are_kept_and_a_long_one_counts_once() {
        let numbers: String = (1..=30).map(|number| format!("{number}\r\n")).collect();
        let lines = kept(format!("{numbers}{}\nend", "é".repeat(100_000)));
        let lines: Vec<_> = lines.lines().collect();
        assert_eq!((lines.len(), lines[0], lines[19]), (20, "13", "end"));
        assert_eq!(lines[18], "é".repeat(100) + "…");
    }

    #[test]
    fn escape_codes_go_and_one_that_never_ends_hides_no_later_line() {
        assert_eq!(
            kept(&b"\x1b[31mred\x1b[0m\x00\n1%\r99%\n\x1b]0;title\nFAILED \xff"[..]),
            "red\n99%\n\nFAILED \u{fffd}"
        );
    }
}
