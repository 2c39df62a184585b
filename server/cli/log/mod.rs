//! `agent-notes log`.

mod json;
mod lines;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::ValueEnum;
use jiff::ZonedDateTime;

use self::lines::Markup;
use super::terminal;
use crate::cli::names;
use crate::cli::terminal::{CannotRun, Exit};
use crate::ops::show::report::{
    parse_since, {self},
};
use crate::vault::Loader;

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Markdown,
    Json,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder, or any note of one workflow [default: the project's notes]
    path: Option<PathBuf>,
    /// 12h, 7d, 2w, 2026-05-25 or 2026-05-25T10:30:00Z [default: from the start]
    #[arg(long, value_name = "7d|DATE", allow_hyphen_values = true)]
    since: Option<String>,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Exit {
    let now = ZonedDateTime::now();
    let since = arguments.since.as_deref().map(|text| parse_since(text, &now)).transpose();
    let since = since.map_err(|refusal| CannotRun(refusal.message))?;
    let selection =
        names::live_notes_with_branches(arguments.path.as_deref(), Loader::disk().without_lines())?;
    let report = report::report(&selection, since);
    match if arguments.json { Format::Json } else { arguments.format } {
        Format::Text => terminal::print(&lines::write(&report, since, &now, Markup::Terminal))?,
        Format::Markdown => terminal::print(&lines::write(&report, since, &now, Markup::Markdown))?,
        Format::Json => terminal::print_json(&json::JsonReport::new(&report, since, now.timestamp()))?,
    }
    drop(report);
    // Freeing every note one by one would only delay the exit.
    std::mem::forget(selection);
    Ok(ExitCode::SUCCESS)
}
