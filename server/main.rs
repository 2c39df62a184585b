//! agent-notes: one engine behind a language server, an MCP server and a command line.

// First, so that the other modules have its macros.
#[macro_use]
mod model;

mod cli;
mod config;
mod engine;
mod execute;
#[cfg(test)]
mod generated;
mod git;
mod index;
mod logging;
mod lsp;
mod mcp;
mod note;
mod ops;
mod rules;
mod setup;
#[cfg(test)]
mod testing;
mod vault;

fn main() -> std::process::ExitCode {
    logging::start();
    cli::run()
}
