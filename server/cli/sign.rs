//! `agent-notes sign`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::consent::{
    Preview, {self},
};
use super::terminal::{
    harmless, {self},
};
use crate::cli::names;
use crate::cli::terminal::Exit;
use crate::model::{Actor, Reason, Refusal};
use crate::ops::load::{LoadedNote, Roots};
use crate::ops::write::{Request, approval};
use crate::vault::Loader;

#[derive(clap::Args)]
pub struct Arguments {
    /// Notes, ids or folders [default: the project's notes]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
}

/// Each approval is shown and confirmed by itself. Plans come first, since their tasks rest on them.
pub fn run(arguments: &Arguments) -> Exit {
    let mut unsigned = Vec::new();
    let named = arguments.paths.iter().map(|path| Some(path.as_path()));
    for path in named.chain(arguments.paths.is_empty().then_some(None)) {
        let selection = names::live_notes(path, Loader::disk())?;
        for group in selection.groups() {
            let others = group
                .members
                .iter()
                .copied()
                .filter(|file| group.head.is_none_or(|head| !head.is_same(file)));
            let files = group.head.into_iter().chain(others);
            let wanted = files.filter(|file| selection.covers(file) && group.gate_to_sign(file).is_some());
            unsigned.extend(wanted.map(|file| file.path.clone()));
        }
    }
    if unsigned.is_empty() {
        return terminal::print("No approval here lacks a signature that the config asks for.\n")
            .map(|()| ExitCode::SUCCESS);
    }
    if !consent::is_at_terminal() {
        let message = "Only the user can sign, in their editor or with `agent-notes sign` at a terminal.";
        return terminal::refuse(&Refusal::new(Reason::UserApprovalRequired, message), false);
    }
    let mut code = ExitCode::SUCCESS;
    for path in unsigned {
        // A workflow may have both its plan and its result to sign.
        while is_unsigned(&path) {
            let signed = consent::write(
                &path,
                &Preview::Review(None),
                Request::by(Actor::script()),
                |transaction, request| approval::confirm(transaction, &path, request),
            );
            match signed {
                Ok(done) => terminal::print(&format!("{}\n\n", harmless(&done.result.describe())))?,
                // The key would fail for each of the others too.
                Err(refusal) if refusal.code == Reason::SigningFailed => {
                    return terminal::refuse(&refusal, false);
                }
                Err(refusal) => {
                    code = terminal::refuse(&refusal, false)?;
                    break;
                }
            }
        }
    }
    Ok(code)
}

fn is_unsigned(path: &std::path::Path) -> bool {
    let loaded = LoadedNote::at(&Roots::around(path), path);
    loaded.is_ok_and(|loaded| loaded.note().is_ok_and(|(group, file, _)| group.gate_to_sign(file).is_some()))
}
