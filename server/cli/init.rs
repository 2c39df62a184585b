//! `agent-notes init`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::ValueEnum;

use super::{consent, terminal};
use crate::cli::terminal::{CannotRun, Exit};
use crate::setup::{Client, Outcome, Project, Setup, program, read_public_key};

#[derive(clap::Args)]
pub struct Arguments {
    /// The notes' folder, from the top of the repository [default: that of the last run, else notes]
    #[arg(long, value_name = "DIR")]
    folder: Option<PathBuf>,
    /// A client to write the project files of; may be repeated [default: asked at a terminal, else all]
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
    let keys = arguments.approvers.iter().map(|path| read_public_key(path));
    let setup = Setup {
        folder: project.folder(arguments.folder.as_deref()).map_err(CannotRun)?,
        former_folder: project.folder_of_last_run(),
        approvers: keys.collect::<Result<_, _>>().map_err(CannotRun)?,
        dry_run: arguments.dry_run,
        project,
    };
    let root = &setup.project.root;
    if *root != setup.project.working_folder {
        let place = format!("Setting up the whole project, in {}.", root.display());
        terminal::print(&(terminal::harmless(&place) + "\n"))?;
    }
    let chosen = match &arguments.clients[..] {
        [] if consent::is_at_terminal() => ask_for_clients(root)?,
        [] => Client::value_variants().to_vec(),
        named => named.to_vec(),
    };
    let clients: Vec<_> =
        Client::value_variants().iter().copied().filter(|own| chosen.contains(own)).collect();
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
    if !program::is_on_path() {
        offer_to_put_on_path(setup.dry_run);
    }
    if has_written && !setup.dry_run {
        let advice = setup.advice(&clients);
        terminal::print(&format!("\n{}\n", advice.join("\n")))?;
    }
    Ok(if has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn ask_for_clients(root: &Path) -> Result<Vec<Client>, CannotRun> {
    let all = Client::value_variants();
    let found: Vec<_> = all.iter().copied().filter(|client| client.is_found(root)).collect();
    let usual = if found.is_empty() { all.to_vec() } else { found };
    let names = |clients: &[Client]| {
        let values = clients.iter().filter_map(Client::to_possible_value);
        values.map(|value| value.get_name().to_owned()).collect::<Vec<_>>().join(" ")
    };
    let question = format!(
        "Which clients work here? The choices are: {}. Copilot CLI goes with claude.\nType their names, or press Enter for [{}] ",
        names(all),
        names(&usual)
    );
    while let Some(answer) = consent::answer_to(&question) {
        let words = answer.split([' ', ',']).filter(|word| !word.is_empty());
        match words.map(|word| Client::from_str(word, true).map_err(|_| word)).collect::<Result<Vec<_>, _>>()
        {
            Ok(typed) => return Ok(if typed.is_empty() { usual } else { typed }),
            Err(word) => terminal::complain("error", &format!("`{word}` is none of the choices.")),
        }
    }
    Err(CannotRun("No clients were chosen, so nothing was written.".to_owned()))
}

fn offer_to_put_on_path(dry_run: bool) {
    terminal::complain("warning", "`agent-notes` is not on your PATH, so agents cannot start it.");
    let Some(folder) = program::folder_to_copy_to().filter(|_| consent::is_at_terminal() && !dry_run) else {
        return;
    };
    let name = terminal::harmless(&folder.to_string_lossy());
    if !consent::is_confirmed(&format!("Copy it to {name}? [y/N] ")) {
        return;
    }
    match program::copy_to(&folder) {
        Err(error) => terminal::complain("warning", &format!("It cannot be copied to {name}: {error}.")),
        Ok(()) if program::is_on_path() => {}
        Ok(()) => terminal::complain("warning", &format!("It is copied. Now add {name} to your PATH.")),
    }
}
