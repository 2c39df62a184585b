//! The real git, with none of the machine's settings.

use std::process::Command;

use super::Vault;

/// Also for the product, which runs git itself.
pub fn without_machine_settings(command: &mut Command) -> &mut Command {
    command.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
    command.env_remove("AGENT_NOTES_SIGNING_KEY").env_remove("SSH_AUTH_SOCK").env_remove("CLAUDE_PROJECT_DIR")
}

impl Vault {
    #[track_caller]
    pub fn git(&self, arguments: &[&str]) -> String {
        let mut command = Command::new("git");
        command.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
        command.args(["-c", "init.defaultBranch=main", "-c", "protocol.file.allow=always"]).args(arguments);
        let ran = self.output(without_machine_settings(&mut command));
        assert_eq!(ran.code, 0, "git {arguments:?}: {ran:#?}");
        ran.stdout.trim_end().to_owned()
    }
}
