//! Runs git.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{fmt, io};

#[derive(Debug)]
pub enum Failure {
    NotStarted(io::Error),
    /// It holds what git said.
    Refused(String),
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Failure::NotStarted(error) => write!(f, "git cannot be run: {error}"),
            Failure::Refused(words) => write!(f, "git says: {words}"),
        }
    }
}

/// Git in `folder`. Whatever comes from a note or a user must follow `--end-of-options`.
pub fn command(folder: &Path) -> Command {
    let mut command = Command::new("git");
    // A file system monitor is a program that the repository's config names.
    command.arg("-C").arg(folder).args(["-c", "core.fsmonitor=false"]).stdin(Stdio::null());
    // Reading must not take the index's lock from under an agent's commit.
    command.env("GIT_OPTIONAL_LOCKS", "0");
    // A replacement could show one commit in the place of another, which alone would be pushed.
    command.env("GIT_NO_REPLACE_OBJECTS", "1");
    // A hook inherits these, and they would lead to its repository rather than the folder's.
    for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"] {
        command.env_remove(name);
    }
    command
}

pub fn output<A: AsRef<OsStr>>(folder: &Path, arguments: &[A]) -> Result<Vec<u8>, Failure> {
    result_of(command(folder).args(arguments))
}

/// For a command that reads all of `input` before it answers.
pub fn output_for(folder: &Path, arguments: &[&str], input: &str) -> Result<Vec<u8>, Failure> {
    let mut git = command(folder);
    git.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = git.spawn().map_err(Failure::NotStarted)?;
    // If git has ended already, its own words say why.
    let _ = child.stdin.take().map(|mut stdin| std::io::Write::write_all(&mut stdin, input.as_bytes()));
    checked(child.wait_with_output().map_err(Failure::NotStarted)?)
}

pub(super) fn result_of(command: &mut Command) -> Result<Vec<u8>, Failure> {
    checked(command.output().map_err(Failure::NotStarted)?)
}

fn checked(output: std::process::Output) -> Result<Vec<u8>, Failure> {
    if output.status.success() {
        return Ok(output.stdout);
    }
    Err(refusal(&output.stderr))
}

pub(super) fn refusal(stderr: &[u8]) -> Failure {
    let words = String::from_utf8_lossy(stderr);
    Failure::Refused(words.lines().next().unwrap_or_default().trim_start_matches("fatal: ").to_owned())
}

/// For an answer of one line.
pub fn text<A: AsRef<OsStr>>(folder: &Path, arguments: &[A]) -> Result<String, Failure> {
    Ok(String::from_utf8_lossy(&output(folder, arguments)?).trim_end_matches(['\r', '\n']).to_owned())
}
