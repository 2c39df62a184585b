//! The product as its users meet it: the real binary, on real files.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod agents;
mod bad_days;
mod command_line;
mod editing;
mod files;
mod items;
mod navigation;
mod paths;
mod rules;
mod support;
mod writers;
