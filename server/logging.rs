//! The log on stderr, which `AGENT_NOTES_LOG` turns on. Stdout belongs to the protocols.

use std::fmt::{
    Debug, {self},
};
use std::io::Write;

use tracing::field::Field;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::field::MakeExt;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::{FmtSpan, Writer, debug_fn};
use tracing_subscriber::layer::SubscriberExt;

const VARIABLE: &str = "AGENT_NOTES_LOG";
/// A field may hold a whole note.
const LONGEST_FIELD: usize = 1000;

pub fn start() {
    let value = std::env::var_os(VARIABLE).unwrap_or_default();
    let value = value.to_string_lossy();
    if value.trim().is_empty() {
        return;
    }
    let Some(targets) = parse(&value) else {
        // A mistyped variable must not keep an editor's server from starting.
        let _ = writeln!(
            std::io::stderr(),
            "warning: {VARIABLE}={value:?} is not understood, so nothing is logged. Give a level (error, warn, \
             info, debug or trace), or TARGET=LEVEL pairs with commas, such as `agent_notes=trace`."
        );
        return;
    };
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(std::io::stderr)
        .log_internal_errors(false)
        .with_span_events(FmtSpan::CLOSE)
        .fmt_fields(debug_fn(write_field).delimited(" "));
    let _ = tracing::subscriber::set_global_default(tracing_subscriber::registry().with(targets).with(lines));
    tracing::info!(version = env!("CARGO_PKG_VERSION"), os = std::env::consts::OS, "started");
}

/// Stricter than `Targets::from_str`, which takes a mistyped level for a target and then logs nothing.
fn parse(value: &str) -> Option<Targets> {
    let mut targets = Targets::new();
    for directive in value.split(',').map(str::trim) {
        targets = match directive.split_once('=') {
            Some((target, level)) => targets.with_target(target, parse_level(level)?),
            None => targets.with_default(parse_level(directive)?),
        };
    }
    Some(targets)
}

fn parse_level(name: &str) -> Option<LevelFilter> {
    if name.is_empty() {
        return None;
    }
    name.parse().ok()
}

/// Escapes every field, also a library's, so that nobody's text can forge a line or steer the terminal.
fn write_field(writer: &mut Writer, field: &Field, value: &dyn Debug) -> fmt::Result {
    if field.name() != "message" {
        write!(writer, "{field}=")?;
    }
    for (count, character) in format!("{value:?}").chars().enumerate() {
        match character {
            _ if count == LONGEST_FIELD => return writer.write_char('…'),
            '"' | '\'' | '\\' => writer.write_char(character)?,
            _ => write!(writer, "{}", character.escape_debug())?,
        }
    }
    Ok(())
}
