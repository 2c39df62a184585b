//! Signs with the user's SSH key, in the way that git does, so that whatever signs their commits works here.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

use super::text;
use crate::model::approvers::NAMESPACE;

const KEY_VARIABLE: &str = "AGENT_NOTES_SIGNING_KEY";
const KEY_SETTING: &str = "agent-notes.signingkey";
const DEFAULT_KEY_SETTING: &str = "gpg.ssh.defaultKeyCommand";

/// The signature without its first and last line, or the cause of the failure as a clause.
pub fn sign(folder: &Path, message: &str) -> Result<String, String> {
    let key = signing_key(folder)?;
    let program = setting(folder, "gpg.ssh.program").unwrap_or_else(|| "ssh-keygen".to_owned());
    run(&program, key, message).map_err(|error| format!("`{program}` failed: {error}"))
}

fn setting(folder: &Path, name: &str) -> Option<String> {
    text(folder, &["config", "--type=path", "--get", name]).ok().filter(|value| !value.is_empty())
}

fn signing_key(folder: &Path) -> Result<OsString, String> {
    // For someone who signs commits with GPG, this is the id of that key.
    let is_for_ssh = |key: &String| {
        setting(folder, "gpg.format").as_deref() == Some("ssh")
            || public_key_in(key).is_some()
            || key.contains(['/', '\\'])
            || Path::new(key).exists()
    };
    let of_commits = || setting(folder, "user.signingkey").filter(is_for_ssh);
    let configured = || setting(folder, KEY_SETTING).or_else(of_commits).map(OsString::from);
    if let Some(key) = env::var_os(KEY_VARIABLE).filter(|key| !key.is_empty()).or_else(configured) {
        return Ok(key);
    }
    match setting(folder, DEFAULT_KEY_SETTING) {
        Some(command) => default_key(&command).map(OsString::from),
        None => {
            Err(format!("no key is set. Name one with `git config {KEY_SETTING}`, or in `{KEY_VARIABLE}`"))
        }
    }
}

/// As git does, it splits the command into words, starts no shell, and takes the first line.
fn default_key(command: &str) -> Result<String, String> {
    let failed = |cause: &str| format!("`{DEFAULT_KEY_SETTING}` {cause}");
    let words = shlex::split(command).unwrap_or_default();
    let (program, arguments) = words.split_first().ok_or_else(|| failed("is not a command"))?;
    let output = Command::new(program).args(arguments).output();
    let output = output.map_err(|error| failed(&format!("cannot be run: {error}")))?;
    let printed = String::from_utf8_lossy(&output.stdout);
    let key = printed.lines().next().filter(|line| output.status.success() && public_key_in(line).is_some());
    key.map(str::to_owned).ok_or_else(|| failed("gave no key"))
}

fn run(program: &str, key: OsString, message: &str) -> io::Result<String> {
    let scratch = tempfile::tempdir()?;
    let file = scratch.path().join("approval");
    fs::write(&file, message)?;
    let mut command = Command::new(program);
    command.args(["-Y", "sign", "-n", NAMESPACE, "-f"]);
    match key.to_str().and_then(public_key_in) {
        Some(public) => {
            let key_file = scratch.path().join("key.pub");
            fs::write(&key_file, public)?;
            // The private half is then in an SSH agent.
            command.arg(key_file).arg("-U")
        }
        None => command.arg(PathBuf::from(key)),
    };
    command.arg(&file).stdin(Stdio::null()).stdout(Stdio::null());
    if io::stdin().is_terminal() {
        // A hardware key asks there for a touch.
        command.stdin(Stdio::inherit()).stderr(Stdio::inherit());
    } else {
        // A prompt on the terminal of an editor would garble its screen, and wait for good.
        command.env("SSH_ASKPASS_REQUIRE", "force");
    }
    let output = command.output()?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        let cause = said.lines().next_back().unwrap_or("see above").trim_end_matches('.');
        return Err(io::Error::other(format!("{cause}. If the key has a passphrase, add it to ssh-agent")));
    }
    let armoured = fs::read_to_string(file.with_extension("sig"))?;
    Ok(armoured.lines().filter(|line| !line.starts_with("-----")).collect())
}

/// Git takes a public key in place of a path.
fn public_key_in(setting: &str) -> Option<&str> {
    setting
        .strip_prefix("key::")
        .or_else(|| (setting.starts_with("ssh-") && setting.contains(' ')).then_some(setting))
}
