//! Runs one shell command. Only `agent-notes run` calls this: a server lives outside the agent's sandbox.

mod output;
mod strays;

use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use output::Output;
use process_wrap::std::{ChildWrapper, CommandWrap};

use crate::note::{CommandEnd, CommandResult};

const PAUSE: Duration = Duration::from_millis(10);

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From here on, Ctrl+C or a signal to end stops the command and its children, and not this process.
pub fn catch_interruptions() -> io::Result<()> {
    ctrlc::set_handler(|| IS_INTERRUPTED.store(true, Ordering::Relaxed)).map_err(io::Error::other)
}

/// `show` gets each line of output as it comes, without escape codes. `None` if the run was interrupted.
pub fn execute(
    command: &str,
    folder: &Path,
    timeout: Duration,
    show: fn(&str),
) -> io::Result<Option<CommandResult>> {
    // `cmd.exe` would run the first line alone, and report its success.
    if cfg!(windows) && command.contains('\n') {
        return Err(io::Error::other("on Windows a command must be one line"));
    }
    let started = Instant::now();
    // One pipe keeps both streams in the order in which they were written.
    let (reader, writer) = io::pipe()?;
    let mut shell = shell(command);
    shell.command_mut().current_dir(folder).stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    strays::adopt();
    let mut child = shell.spawn()?;
    // It holds the pipe open.
    drop(shell);
    let output = Output::follow(reader, show);
    let status = wait(&mut *child, started + timeout);
    let seconds = (started.elapsed().as_secs_f64() * 10.0).round() / 10.0;
    // This fails when nothing is left to end.
    let _ = child.start_kill();
    let _ = child.inner_mut().wait();
    strays::end();
    let (status, output) = (status?, output.last_lines());
    if IS_INTERRUPTED.load(Ordering::Relaxed) {
        return Ok(None);
    }
    let end = CommandEnd { command: command.to_owned(), exit_code: status.map(exit_code) };
    Ok(Some(CommandResult { end, seconds, output }))
}

/// Waits for the shell alone, and not for what it leaves running.
fn wait(child: &mut dyn ChildWrapper, deadline: Instant) -> io::Result<Option<ExitStatus>> {
    loop {
        let status = child.inner_mut().try_wait()?;
        if status.is_some() || Instant::now() >= deadline || IS_INTERRUPTED.load(Ordering::Relaxed) {
            return Ok(status);
        }
        std::thread::sleep(PAUSE);
    }
}

/// A session of its own also keeps the command from reading the user's terminal.
#[cfg(unix)]
fn shell(command: &str) -> CommandWrap {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", "--", command]);
    let mut shell = CommandWrap::from(shell);
    shell.wrap(process_wrap::std::ProcessSession);
    shell
}

#[cfg(windows)]
fn shell(command: &str) -> CommandWrap {
    use std::os::windows::process::CommandExt;
    let mut shell = Command::new("cmd.exe");
    // With `/S` it strips the outer quotes, and leaves the rest as it is.
    shell.args(["/D", "/S", "/C"]).raw_arg(format!("\"{command}\""));
    let mut shell = CommandWrap::from(shell);
    shell.wrap(process_wrap::std::JobObject);
    shell
}

/// A signal is counted as a shell counts it.
fn exit_code(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap_or(1)
}
