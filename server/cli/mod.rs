//! The command line.

mod ask;
mod board;
mod check;
mod code;
mod consent;
mod diagnostics;
mod edit;
mod hook;
mod inbox;
mod init;
mod log;
mod merge_driver;
mod moves;
mod names;
mod new;
mod repair;
mod review;
mod run;
mod search;
mod sign;
mod submit;
mod terminal;

use std::io::ErrorKind;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::consent::Preview;
use crate::cli::terminal::{CannotRun, Exit};
use crate::mcp::ToolSet;
use crate::model::Move;
use crate::ops::show::code::Caller;
use crate::ops::write::{approval, archive, close, questions, revise, tree};
use crate::setup::Project;

const EXAMPLES: &str = "\
Examples:
  agent-notes init
  agent-notes new workflow \"Checkout v2\" --folder plans --goal \"Accept coupons\"
  agent-notes inbox
  agent-notes approve WF001
  agent-notes check --format github

Exit status: 0 done or clean; 1 refused, or `check` found errors; 2 could not run.";

/// Keeps agents' plans, tasks and approvals honest, in Markdown notes.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Set this repository up: the notes' folder, a config, the merge driver and the clients' files
    Init(init::Arguments),
    /// Report every illegal state in the notes
    Check(check::Arguments),
    /// List what waits for a decision, what is ready, stuck or in progress
    Inbox(inbox::Arguments),
    /// Show the board of each workflow, and of each folder's items
    Board(board::Arguments),
    /// Find notes by the words in their titles, sections and logs
    Search(search::Arguments),
    /// Report what was finished, decided and rejected, and what still waits
    Log(log::Arguments),
    /// Create a workflow, a task or run in one, or an item
    New(new::Arguments),
    /// Move a note to a status, or an item by a trigger
    Advance {
        #[command(flatten)]
        arguments: moves::Arguments,
        /// The status to reach; for an item: start, complete, block, hold, resume, cancel or reopen
        #[arg(value_name = "STATUS|TRIGGER")]
        to: String,
        /// Complete or cancel all that is under the item too, other than what is held back
        #[arg(long)]
        tree: bool,
    },
    /// Run the checks of a task or an item, or the command of a run, and record the result
    Run(run::Arguments),
    /// Hand this branch's code to the user for review, as a task, an item or a new item
    Submit(submit::Arguments),
    /// Show all that a decision on a note rests on
    Review(review::Arguments),
    /// Approve notes that wait at a gate, or their changes. A required gate needs a person at a terminal
    Approve {
        /// Files or ids. Each is shown and confirmed by itself
        #[arg(value_name = "NOTE", required = true)]
        notes: Vec<PathBuf>,
        /// A remark on a task, a criterion or a line, as "src/main.rs:12: Use the helper"; may be repeated
        #[arg(long = "remark", value_name = "WHAT: TEXT")]
        remarks: Vec<String>,
        #[command(flatten)]
        options: moves::Options,
    },
    /// Reject a note that waits at a gate, or put back what has changed since its approval
    Reject {
        #[command(flatten)]
        arguments: moves::Arguments,
        /// Why, for the log and for whoever does the work
        #[arg(long, value_name = "TEXT")]
        reason: Option<String>,
        /// A remark on a task, a criterion or a line, as "T002: Too big"; may be repeated
        #[arg(long = "remark", value_name = "WHAT: TEXT")]
        remarks: Vec<String>,
    },
    /// Put a question in the user's inbox
    Ask(ask::Arguments),
    /// Answer the question that an agent has asked about a note
    Answer {
        #[command(flatten)]
        arguments: moves::Arguments,
        /// One of the agent's options, or any other answer
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    /// Review a workflow whose tasks are finished, and take it and them to `done` with one decision
    Close(moves::Arguments),
    /// Take back your last decision on a note, while nothing has built on it
    Undo(moves::Arguments),
    /// Mend notes whose status or log is not to be trusted, or that git took back. It needs a person at a terminal
    #[command(group = clap::ArgGroup::new("way").required(true))]
    Repair {
        /// Files or ids. Each is shown and confirmed by itself
        #[arg(value_name = "NOTE", required = true)]
        notes: Vec<PathBuf>,
        /// Go back to what was legally recorded or last written, or reopen a workflow that an agent cancelled
        #[arg(long, group = "way")]
        restore: bool,
        /// Keep what the file says
        #[arg(long, group = "way")]
        accept: bool,
        #[command(flatten)]
        options: moves::Options,
    },
    /// Bind an approval that has no fingerprints, or `v1:` ones, to the text as it is
    Confirm(moves::Arguments),
    /// Show and sign the approvals that lack a signature by one of the config's approvers
    Sign(sign::Arguments),
    /// Change the title, text or links of a workflow, task or item, or a workflow's mode
    Edit(edit::Arguments),
    /// Take a task out of its plan, or cancel an item
    Drop {
        #[command(flatten)]
        arguments: moves::Arguments,
        /// Why, for the log
        #[arg(long, value_name = "TEXT")]
        reason: Option<String>,
    },
    /// Take a finished workflow, or an item with its finished children, off the boards. No file moves
    Archive {
        #[command(flatten)]
        arguments: moves::Arguments,
        /// Bring it back
        #[arg(long)]
        undo: bool,
    },
    /// Merge two versions of a note, as a git merge driver. Exits with 1 on a conflict
    MergeDriver(merge_driver::Arguments),
    /// Run the language server on stdio
    Lsp {
        /// Accepted for editors that pass it; stdio is the only transport
        #[arg(long)]
        stdio: bool,
    },
    /// Run the MCP server on stdio
    Mcp {
        /// The folder that agents may read and write [default: the config's notes_dir, else this folder]
        #[arg(long, value_name = "DIR")]
        notes_dir: Option<PathBuf>,
        /// Which tools the agent is shown. The others answer all the same
        #[arg(long, value_enum, default_value = "all")]
        tools: ToolSet,
    },
    /// Answer one of a client's hooks, on stdio
    Hook { client: hook::Client },
    /// Print a completion script for your shell
    Completions { shell: clap_complete::Shell },
}

pub fn run() -> ExitCode {
    let command = match Cli::try_parse() {
        Ok(cli) => cli.command,
        // Claude Code takes a hook's exit status 2 as an order to block the tool.
        Err(error) if error.use_stderr() && std::env::args_os().nth(1).is_some_and(|name| name == "hook") => {
            let _ = error.print();
            return ExitCode::FAILURE;
        }
        Err(error) => error.exit(),
    };
    let outcome = match command {
        Command::Init(arguments) => init::run(&arguments),
        Command::Hook { client: hook::Client::Claude } => Ok(hook::run()),
        Command::Check(arguments) => check::run(&arguments),
        Command::Inbox(arguments) => inbox::run(&arguments),
        Command::Board(arguments) => board::run(&arguments),
        Command::Search(arguments) => search::run(arguments),
        Command::Log(arguments) => log::run(&arguments),
        Command::New(arguments) => new::run(arguments),
        Command::Advance { arguments, to, tree: true } => {
            let action = Move::parse_advance(&to);
            moves::run(&arguments, &Preview::Title(Some(&action)), None, &|transaction, path, request| {
                tree::end_tree(transaction, path, &action, request)
            })
        }
        Command::Advance { arguments, to, .. } => moves::advance(&arguments, &Move::parse_advance(&to)),
        Command::Run(arguments) => run::run(&arguments),
        Command::Submit(arguments) => submit::run(&arguments),
        Command::Review(arguments) => review::run(&arguments),
        Command::Approve { notes, remarks, options } => moves::approve(&notes, &remarks, &options),
        Command::Repair { notes, restore, options, .. } => repair::run(&notes, restore, &options),
        Command::Reject { arguments, reason, remarks } => moves::reject(&arguments, reason, &remarks),
        Command::Ask(arguments) => ask::run(&arguments),
        Command::Answer { arguments, text } => {
            moves::run(&arguments, &Preview::Question, None, &|transaction, path, request| {
                questions::answer(transaction, path, &text, request)
            })
        }
        Command::Close(arguments) => moves::run(&arguments, &Preview::Review(None), None, &close::close),
        Command::Undo(arguments) => moves::run(&arguments, &Preview::Title(None), None, &approval::undo),
        Command::Confirm(arguments) => {
            moves::run(&arguments, &Preview::Review(None), None, &approval::confirm)
        }
        Command::Sign(arguments) => sign::run(&arguments),
        Command::Edit(arguments) => edit::run(arguments),
        Command::Drop { arguments, reason } => {
            moves::run(&arguments, &Preview::Title(None), reason, &revise::drop_note)
        }
        Command::Archive { arguments, undo } => {
            let work = if undo { archive::unarchive } else { archive::archive };
            moves::run(&arguments, &Preview::Title(None), None, &work)
        }
        Command::MergeDriver(arguments) => merge_driver::run(&arguments),
        Command::Lsp { stdio: _ } => serve(async { Ok(crate::lsp::serve().await) }),
        Command::Mcp { notes_dir, tools } => serve(serve_agents(notes_dir, tools)),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), env!("CARGO_PKG_NAME"), &mut script);
            terminal::print(&String::from_utf8_lossy(&script)).map(|()| ExitCode::SUCCESS)
        }
    };
    outcome.unwrap_or_else(|CannotRun(message)| {
        terminal::complain("error", &message);
        ExitCode::from(2)
    })
}

async fn serve_agents(typed: Option<PathBuf>, tools: ToolSet) -> Exit {
    let notes_dir = match typed {
        Some(typed) => Project::folder_named_from_top(&typed).unwrap_or(typed),
        None => names::notes_dir().unwrap_or_else(|| ".".into()),
    };
    let live = names::live(&notes_dir);
    // The first note that is written makes a folder that is not there yet.
    let is_absent = live.symlink_metadata().is_err_and(|error| error.kind() == ErrorKind::NotFound);
    let root =
        if is_absent { Ok(live) } else { std::fs::read_dir(&live).and_then(|_| dunce::canonicalize(&live)) };
    let root =
        root.map_err(|error| CannotRun(format!("`{}` cannot be read: {error}.", notes_dir.display())))?;
    crate::mcp::serve(root, Caller::naming(&notes_dir), tools).await.map_err(CannotRun)?;
    Ok(ExitCode::SUCCESS)
}

/// One thread answers, in order; reading and writing notes happens on others.
fn serve(server: impl Future<Output = Exit>) -> Exit {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
        .map_err(|error| CannotRun(error.to_string()))?;
    let outcome = runtime.block_on(server);
    // A write that is under way gets time to finish.
    runtime.shutdown_timeout(std::time::Duration::from_secs(1));
    outcome
}
