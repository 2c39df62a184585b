//! agent-notes: one engine behind a language server, an MCP server and a command line.

mod cli;
mod engine;
#[cfg(test)]
mod generated;
mod lsp;
mod mcp;
mod note;
mod ops;
mod rules;
#[cfg(test)]
mod testing;
mod vault;

fn main() -> std::process::ExitCode {
    cli::run()
}
