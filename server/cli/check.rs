//! `agent-notes check`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::ValueEnum;

use super::diagnostics;
use super::terminal::{self, count};
use crate::cli::names;
use crate::cli::terminal::{CannotRun, Exit};
use crate::model::Severity;
use crate::ops::load::{Roots, Selection};
use crate::ops::show::base::{Base, CodeSource};
use crate::ops::show::check::diagnostics_with;
use crate::ops::write::fixes;
use crate::rules::base::BaseDiagnostic;
use crate::vault::{Loader, sparse};

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    /// Annotations for GitHub Actions
    Github,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// Notes or folders [default: this folder, and the project's notes]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Mend trailing commas, file links, and mirrors of legally recorded statuses
    #[arg(long)]
    fix: bool,
    /// Exit with 1 on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Also report events, gates and settings that were lost since this git revision
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// With --base: also fail unless the user has approved all the code that HEAD brings beyond it
    #[arg(long, requires = "base")]
    code: bool,
    /// With --code: judge what is staged in place of HEAD, as a commit hook must
    #[arg(long, requires = "code")]
    staged: bool,
}

fn paths(arguments: &Arguments) -> Result<Vec<PathBuf>, CannotRun> {
    if !arguments.paths.is_empty() {
        return arguments.paths.iter().map(|path| names::existing(path)).collect();
    }
    let here = names::existing(Path::new("."))?;
    // A base is compared with what this very checkout holds.
    let settings = Loader::disk().settings_of(&here);
    let is_own = |notes: &&Path| settings.checkout.as_deref().is_some_and(|top| notes.starts_with(top));
    let own = settings.notes_dir.as_deref().filter(is_own).map(Path::to_owned);
    Ok(names::with_notes_dir(here, if arguments.base.is_some() { own } else { names::notes_dir() }))
}

/// Without this, a check of notes that are not there would pass.
fn require_checked_out(path: &Path) -> Result<(), CannotRun> {
    let Some(absent) = sparse::first_absent_note(path) else { return Ok(()) };
    Err(CannotRun(format!(
        "This checkout is sparse, and leaves out `{}`. Add the notes and the config with `git sparse-checkout add`.",
        terminal::shown(&absent)
    )))
}

fn select(paths: &[PathBuf]) -> Selection {
    Selection::of(Loader::disk(), paths, Roots::project_of)
}

/// The notes once they are mended, and how many faults that took.
fn fix(paths: &[PathBuf]) -> (Selection, usize) {
    let loader = Loader::disk();
    let roots = Roots(paths.iter().map(|path| Roots::project_of(path, &loader)).collect());
    let (selection, fixed) = fixes::apply_safe(&roots, || select(paths));
    for refusal in fixed.refused.values() {
        terminal::complain("not fixed", &refusal.message);
    }
    (selection, fixed.count)
}

/// The notes, what they have lost since the base, and how many faults were mended.
fn read(arguments: &Arguments) -> Result<(Selection, Vec<BaseDiagnostic>, usize), CannotRun> {
    let paths = &paths(arguments)?;
    paths.iter().try_for_each(|path| require_checked_out(path))?;
    let Some(revision) = &arguments.base else {
        let (selection, fixed) = if arguments.fix { fix(paths) } else { (select(paths), 0) };
        return Ok((selection, Vec::new(), fixed));
    };
    let cannot_compare =
        |cause| CannotRun(format!("The notes cannot be compared with `{revision}`: {cause}."));
    let code = arguments.code.then_some(if arguments.staged { CodeSource::Staged } else { CodeSource::Head });
    // First, so that a wrong revision leaves the files as they are.
    let base = Base::open(paths, revision, code).map_err(cannot_compare)?;
    let fixed = if arguments.fix { fix(paths).1 } else { 0 };
    let (selection, of_base) = base.compare().map_err(cannot_compare)?;
    Ok((selection, of_base, fixed))
}

pub fn run(arguments: &Arguments) -> Exit {
    let (selection, of_base, fixed) = read(arguments)?;
    let found = diagnostics_with(&selection, &of_base);
    match arguments.format {
        Format::Text => {
            let fixed = if fixed > 0 { format!("Mended {}. ", count(fixed, "fault")) } else { String::new() };
            terminal::print(&format!(
                "{}{fixed}{}\n",
                diagnostics::text(&found),
                diagnostics::summary(selection.count(), &found)
            ))?;
        }
        Format::Json => {
            let diagnostics: Vec<_> = found
                .iter()
                .map(|diagnostic| diagnostic.reply(terminal::shown(diagnostic.spot.path)))
                .collect();
            terminal::print_json(
                &serde_json::json!({ "notes": selection.count(), "diagnostics": diagnostics }),
            )?;
        }
        Format::Github => terminal::print(&found.iter().map(diagnostics::github).collect::<String>())?,
    }
    let least_denied = if arguments.deny_warnings { Severity::Warning } else { Severity::Error };
    let code = if found.iter().any(|diagnostic| diagnostic.severity <= least_denied) {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    };
    drop(found);
    // Freeing every note one by one would only delay the exit.
    std::mem::forget(selection);
    Ok(code)
}
