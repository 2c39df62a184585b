//! The product as its users meet it: the real binary, on real files.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod access_policy;
#[cfg(unix)]
mod agent_loop;
mod agents;
mod approval_walks;
mod approvals;
mod archive;
mod arguments;
mod bad_days;
mod base;
mod board_filter;
mod cascades;
#[cfg(unix)]
mod checks;
mod clients;
mod closing;
#[cfg(unix)]
mod code_gate;
#[cfg(unix)]
mod code_histories;
mod code_review;
mod command_line;
mod editing;
mod exact_approvals;
mod files;
#[cfg(unix)]
mod forgery_walk;
mod gates;
mod highlighting;
mod hook;
#[cfg(unix)]
mod init;
mod item_gate;
mod items;
mod kept_notes;
mod leases;
mod logging;
mod mcp_transport;
mod merge_driver;
mod navigation;
mod new_item;
mod noted;
mod one_project;
mod orchestrator;
mod paths;
mod priorities;
mod questions;
mod replies;
mod report;
mod review_display;
mod revisions;
mod rework;
#[cfg(unix)]
mod rollbacks;
mod rules;
#[cfg(unix)]
mod run_command;
mod search;
mod sections;
#[cfg(unix)]
mod signatures;
mod start_work;
#[cfg(unix)]
mod submissions;
mod support;
mod trees;
mod undone_writes;
mod unsaved;
mod waiting;
#[cfg(windows)]
mod windows;
mod worktrees;
mod writers;
