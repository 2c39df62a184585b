//! `agent-notes new`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Subcommand;

use super::{consent, edit, moves, names, terminal};
use crate::cli::terminal::Exit;
use crate::model::{Actor, Complexity, Mode, Priority, Refusal};
use crate::ops::load::Roots;
use crate::ops::load::lookup::full_id_at;
use crate::ops::write;
use crate::ops::write::scaffold::{
    Created, NewItem, NewTask, NewWorkflow, {self},
};
use crate::ops::write::{Outcome, Request, revise};
use crate::vault::{Loader, walk};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    what: What,
    /// The new note's id [default: the next free one]
    #[arg(long, global = true)]
    id: Option<String>,
    /// Print the result, or {"error": …}, as JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Args)]
struct Links {
    /// The id of what this is a part of
    #[arg(long, value_name = "ID")]
    parent: Option<String>,
    /// The ids that must be finished first
    #[arg(long, value_name = "ID,…", value_delimiter = ',')]
    depends_on: Option<Vec<String>>,
    /// The schema in the config that names its required notes
    #[arg(long = "type", value_name = "SCHEMA")]
    item_type: Option<String>,
    /// How soon it is offered [default: medium]
    #[arg(long, value_parser = edit::priorities())]
    priority: Option<Priority>,
    /// How hard it is, from 1 to 10
    #[arg(long, value_name = "N")]
    complexity: Option<Complexity>,
    #[command(flatten)]
    proof: edit::ProofFlags,
}

#[derive(Subcommand)]
enum What {
    /// A workflow, with its tasks and its runs, reviews and output notes
    Workflow {
        title: String,
        /// [default: the config's notes_dir, else this folder]
        #[arg(long, value_name = "DIR")]
        folder: Option<PathBuf>,
        /// What the workflow is for
        #[arg(long, value_name = "TEXT")]
        goal: Option<String>,
        /// Which gates need the user's approval [default: plan]
        #[arg(long, value_parser = edit::modes())]
        mode: Option<Mode>,
        /// A task to start with; may be repeated [default: one planning task]
        #[arg(long = "task", value_name = "TITLE")]
        tasks: Vec<String>,
    },
    /// A task in a workflow
    Task {
        /// The workflow's note or id
        workflow: PathBuf,
        title: String,
        /// What the task is for
        #[arg(long, value_name = "TEXT")]
        goal: Option<String>,
        /// What the reviewer will hold the work against
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        criteria: Option<String>,
        #[command(flatten)]
        links: Links,
    },
    /// A record of one command run in a workflow
    Run {
        /// The workflow's note or id
        workflow: PathBuf,
        title: String,
        /// The command that `agent-notes run` runs, once the run may start
        #[arg(long, value_name = "TEXT")]
        command: Option<String>,
    },
    /// A work item
    Item {
        title: String,
        /// [default: the config's notes_dir, else this folder]
        #[arg(long, value_name = "DIR")]
        folder: Option<PathBuf>,
        #[arg(long, value_name = "TEXT")]
        description: Option<String>,
        #[arg(long, value_name = "TAG,…", value_delimiter = ',')]
        tags: Option<Vec<String>>,
        /// Traits from the config, each adding notes
        #[arg(long, value_name = "TRAIT,…", value_delimiter = ',')]
        traits: Option<Vec<String>>,
        /// The task or item during which it was found
        #[arg(long, value_name = "NOTE")]
        found_in: Option<PathBuf>,
        #[command(flatten)]
        links: Links,
        #[command(flatten)]
        item_links: edit::ItemLinks,
    },
}

fn create(what: What, id: Option<String>) -> Outcome<Created> {
    match what {
        What::Workflow { title, folder, goal, mode, tasks } => {
            let folder = names::folder_for_new(folder.as_deref());
            let tasks = tasks.into_iter().map(|title| NewTask { title, ..NewTask::default() }).collect();
            let new = NewWorkflow { id, title, goal: goal.unwrap_or_default(), mode, tasks, submit: false };
            scaffold::create_workflow(&Roots::around(&folder), &folder, &new, &Request::by(Actor::script()))
        }
        What::Task { workflow, title, goal, criteria: acceptance_criteria, links } => {
            let path = names::note(&workflow)?;
            let Links { parent: parent_id, depends_on, item_type, priority, complexity, proof } = links;
            let new = NewTask {
                id,
                title,
                goal,
                acceptance_criteria,
                parent_id,
                depends_on,
                item_type,
                priority,
                complexity,
                proof: proof.into(),
            };
            let roots = Roots::around(&path);
            let actor = author_of_task(&roots, &path, &new)?;
            write::transact(&roots, &path, None, |transaction| {
                revise::add_task(transaction, &path, &new, &actor)
            })
        }
        What::Run { workflow, title, command } => {
            let path = names::note(&workflow)?;
            let command = command.unwrap_or_default();
            write::transact(&Roots::around(&path), &path, None, |transaction| {
                scaffold::add_run(transaction, &path, id.as_ref(), &title, &command)
            })
        }
        What::Item { title, folder, description, tags, traits, found_in, links, item_links } => {
            let edit::ItemLinks { unblock_at, relates_to } = item_links;
            let folder = names::folder_for_new(folder.as_deref());
            let Links { parent: parent_id, depends_on, item_type, priority, complexity, proof } = links;
            let new = NewItem {
                id,
                title,
                description,
                item_type,
                tags,
                traits,
                parent_id,
                depends_on,
                priority,
                complexity,
                unblock_at,
                relates_to,
                found_in: found_in.map(|typed| full_id_at(&names::note(&typed)?)).transpose()?,
                proof: proof.into(),
            };
            scaffold::create_item(&Roots::around(&folder), &folder, &new, &Request::by(Actor::script()))
        }
    }
}

/// A task that the user adds to an approved plan is approved with it, if they say so.
fn author_of_task(roots: &Roots, workflow: &Path, task: &NewTask) -> Result<Actor, Refusal> {
    let script = Actor::script();
    if !consent::is_at_terminal() {
        return Ok(script);
    }
    let created = write::dry_run(roots, workflow, |transaction| {
        revise::add_task(transaction, workflow, task, &script)
    })?;
    let question = format!(
        "Approve {} {} as a part of the plan? [y/N] ",
        created.note.id,
        terminal::harmless(&task.title)
    );
    Ok(if !created.note.changed.is_empty() && consent::is_confirmed(&question) {
        Actor::User
    } else {
        script
    })
}

pub fn run(arguments: Arguments) -> Exit {
    let done = match create(arguments.what, arguments.id) {
        Ok(done) => done,
        Err(refusal) => return terminal::refuse(&refusal, arguments.json),
    };
    let path = terminal::shown(&done.result.path);
    let project = Roots::project_of(&done.result.path, &Loader::disk());
    if !walk::would_reach(&project, &done.result.path) {
        terminal::complain(
            "warning",
            &format!(
                "`{path}` is hidden or ignored by git, so it shows only where its folder is named or open."
            ),
        );
    }
    if let Some(notes) = Loader::disk().notes_dir_without(&done.result.path) {
        let notes = terminal::shown(&notes);
        terminal::complain("warning", &format!("`{path}` is outside `{notes}`, so no agent will find it."));
    }
    done.result.note.warnings.iter().for_each(|warning| terminal::complain("warning", warning));
    if arguments.json {
        let written = done.written.iter().map(|path| terminal::shown(path)).collect();
        terminal::print_json(&moves::Reply { note: &done.result.note, path, written: Some(written) })?;
    } else {
        terminal::print(&format!("{}\n", terminal::harmless(&path)))?;
    }
    Ok(ExitCode::SUCCESS)
}
