//! `agent-notes ask`, for an agent that has only a shell. It decides nothing, so it asks nothing at a terminal.

use std::path::PathBuf;

use super::moves::Options;
use super::names;
use super::terminal::Exit;
use crate::ops::load::Roots;
use crate::ops::write::{questions, transact};

#[derive(clap::Args)]
pub struct Arguments {
    /// The file or id of a task, an item or a workflow
    note: PathBuf,
    /// What the user is asked
    question: String,
    /// An answer to suggest; may be repeated
    #[arg(long = "option", value_name = "TEXT")]
    answers: Vec<String>,
    #[command(flatten)]
    options: Options,
}

pub fn run(Arguments { note, question, answers, options }: &Arguments) -> Exit {
    options.report(&names::note(note).and_then(|path| {
        let done = transact(&Roots::around(&path), &path, None, |transaction| {
            questions::ask(transaction, &path, question, answers, &options.request())
        })?;
        Ok((path, done.result.with_change("asked")))
    }))
}
