//! `agent-notes init`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::ValueEnum;

use super::terminal;
use crate::cli::terminal::{CannotRun, Exit};
use crate::setup::{Client, Outcome, Project, Setup, read_public_key};

#[derive(clap::Args)]
pub struct Arguments {
    /// The notes' folder, from the top of the repository [default: that of the last run, else notes]
    #[arg(long, value_name = "DIR")]
    folder: Option<PathBuf>,
    /// A client to write the project files of; may be repeated [default: all]
    #[arg(long = "client", value_name = "NAME", value_enum)]
    clients: Vec<Client>,
    /// An SSH public key that must sign approvals; may be repeated
    #[arg(long = "approver", value_name = "KEY.pub")]
    approvers: Vec<PathBuf>,
    /// Say what would be written, and write nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(arguments: &Arguments) -> Exit {
    let project = Project::around(Path::new(".")).map_err(CannotRun)?;
    let is_asked = |client: &Client| arguments.clients.is_empty() || arguments.clients.contains(client);
    let keys = arguments.approvers.iter().map(|path| read_public_key(path));
    let setup = Setup {
        folder: project.folder(arguments.folder.as_deref()).map_err(CannotRun)?,
        former_folder: project.folder_of_last_run(),
        approvers: keys.collect::<Result<_, _>>().map_err(CannotRun)?,
        dry_run: arguments.dry_run,
        project,
    };
    let clients: Vec<_> = Client::value_variants().iter().copied().filter(is_asked).collect();
    let steps = setup.run(&clients);
    let (created, updated) =
        if setup.dry_run { ("would create", "would update") } else { ("created", "updated") };
    let (mut has_written, mut has_failed) = (false, false);
    for step in &steps {
        let (verb, remark) = match &step.outcome {
            Ok(Outcome::Created) => (created, String::new()),
            Ok(Outcome::Updated) => (updated, String::new()),
            Ok(Outcome::Unchanged) => ("unchanged", String::new()),
            Ok(Outcome::Skipped(reason)) => ("skipped", format!(": {reason}")),
            Err(cause) => {
                has_failed = true;
                terminal::complain("left untouched", &format!("{}: {cause}.", step.name));
                continue;
            }
        };
        has_written |= [created, updated].contains(&verb);
        terminal::print(&(terminal::harmless(&format!("{verb:<12} {}{remark}", step.name)) + "\n"))?;
        for warning in &step.warnings {
            terminal::complain("warning", &format!("{}: {warning}.", step.name));
        }
    }
    if has_written && !setup.dry_run {
        let advice = setup.advice(&clients);
        terminal::print(&format!("\n{}\n", advice.join("\n")))?;
    }
    Ok(if has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
