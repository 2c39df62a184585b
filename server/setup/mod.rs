//! Sets a project up for agents. Each step adds what one file lacks, and a step that fails stops no other.

mod claude;
mod clients;
mod codex;
mod config;
mod formatters;
mod instructions;
mod json;
mod merge_driver;
pub mod program;
mod project;
mod server_entry;
mod step;
#[cfg(test)]
mod tests;
mod text_file;

pub use clients::Client;
pub use config::read_public_key;
pub use project::Project;
pub use step::{Setup, Step};
pub use text_file::Outcome;

use crate::vault::{Loader, walk};

impl Setup {
    pub fn run(&self, clients: &[Client]) -> Vec<Step> {
        let settings = Loader::disk().settings_of(&self.notes());
        let mut steps = vec![
            self.make_folder(&config::live_folder(self, &settings)),
            config::step(self, &settings),
            self.edit(instructions::FILE, |text| instructions::with_block(text, &self.folder)),
        ];
        steps.extend(merge_driver::steps(self));
        steps.extend(formatters::steps(self));
        steps.extend(clients.iter().flat_map(|client| client.steps(self)));
        steps
    }

    /// What is left for the user to do.
    pub fn advice(&self, clients: &[Client]) -> Vec<&'static str> {
        let mut advice = Vec::new();
        if !walk::would_reach(&self.project.root, &self.notes().join("note.md")) {
            advice.push("The notes' folder is hidden or ignored by git, so `inbox` and `check` must be given its name.");
        }
        if !self.approvers.is_empty() {
            advice.push("Name the key that you sign with: git config agent-notes.signingkey KEY.pub");
        }
        if clients.contains(&Client::Codex) {
            advice.push("Codex reads .codex/config.toml only once you have told it to trust this project.");
        }
        advice.push("Now tell an agent: \"Plan <what you want> in agent-notes, and wait for my approval.\"");
        advice
    }
}
