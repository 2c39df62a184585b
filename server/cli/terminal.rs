//! Output. Colour appears only on a terminal, and no text from a note can steer one.

use std::io::{ErrorKind, Write as _};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::LazyLock;

use clap::builder::styling::{AnsiColor, Style};
use serde::Serialize;
use serde_json::json;

use crate::model::Refusal;
use crate::ops::show::invisible::{stand_in, with_stand_ins};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default().bold();
pub const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub const REMOVED: Style = AnsiColor::Red.on_default();
pub const ADDED: Style = AnsiColor::Green.on_default();

/// Why a command could not run at all.
pub struct CannotRun(pub String);

pub type Exit = Result<ExitCode, CannotRun>;

/// One line, with a stand-in for each character that cannot be seen or could steer a terminal.
pub fn harmless(text: &str) -> String {
    let shown = with_stand_ins(text);
    if !shown.contains('\n') {
        return shown.into_owned();
    }
    shown.replace('\r', &stand_in("\r")).replace('\n', &stand_in("\n"))
}

pub fn styled(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", harmless(text))
}

pub fn print(text: &str) -> Result<(), CannotRun> {
    match anstream::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(CannotRun(format!("The output cannot be written: {error}.")))
        }
        _ => Ok(()),
    }
}

pub fn print_json(value: &impl Serialize) -> Result<(), CannotRun> {
    let json = serde_json::to_string_pretty(value).map_err(|error| CannotRun(error.to_string()))?;
    // JSON escapes the other control characters itself.
    let escaped = |c: char| {
        if matches!(c, '\u{7f}'..='\u{9f}') { format!("\\u{:04x}", c as u32) } else { c.to_string() }
    };
    print(&if json.contains(|c| matches!(c, '\u{7f}'..='\u{9f}')) {
        json.chars().map(escaped).collect::<String>() + "\n"
    } else {
        json + "\n"
    })
}

pub fn complain(label: &str, message: &str) {
    let _ = writeln!(anstream::stderr(), "{}: {}", styled(RED, label), harmless(message));
}

pub fn refuse(refusal: &Refusal, as_json: bool) -> Exit {
    match as_json {
        true => print_json(&json!({ "error": refusal }))?,
        false => complain(
            &format!("refused[{}]", json!(refusal.code).as_str().unwrap_or_default()),
            &refusal.message,
        ),
    }
    Ok(ExitCode::FAILURE)
}

/// A path as the user would type it from here.
pub fn shown(path: &Path) -> String {
    static HERE: LazyLock<Option<PathBuf>> = LazyLock::new(|| dunce::canonicalize(".").ok());
    let relative = HERE.as_ref().and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path);
    if relative.as_os_str().is_empty() {
        return ".".to_owned();
    }
    // GitHub's annotations, and scripts that read the JSON, expect `/` on every system.
    relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
