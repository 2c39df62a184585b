//! The plugins' TypeScript and Lua types, which are written from the Rust ones.
//! `UPDATE_GENERATED=1 cargo test generated` writes them again.

mod lua;
mod schema;
mod typescript;

use std::path::Path;

use schemars::generate::SchemaSettings;

use super::protocol::{
    About, AddTaskArgument, Boards, CodeDiffArgument, CommandName, CommandResult, EditArgument, MoveArgument,
    NewItemArgument, NewWorkflowArgument,
};
use crate::lsp::protocol::{
    ArchiveArgument, ArchiveChoicesArgument, BoardArgument, DirtyMark, FileChanged, ItemChoicesArgument,
    MergeArgument, MergeResult, SearchArgument,
};
use crate::ops::show::archive_choices::ArchiveChoices;
use crate::ops::show::board::Inbox;
use crate::ops::show::code::CodeDiff;
use crate::ops::show::context::Context;
use crate::ops::show::item_choices::ItemChoices;
use crate::ops::show::review::Review;
use crate::ops::show::search::SearchResults;

const NOTICE: &str = "Generated from the server's types by `UPDATE_GENERATED=1 cargo test generated`. See docs/reference/protocol.md.";

fn definitions() -> Vec<schema::Definition> {
    let mut received = SchemaSettings::draft2020_12().for_deserialize().into_generator();
    received.subschema_for::<(
        CommandName,
        About,
        BoardArgument,
        ItemChoicesArgument,
        MoveArgument,
        NewWorkflowArgument,
        AddTaskArgument,
        NewItemArgument,
        DirtyMark,
        MergeArgument,
        EditArgument,
        CodeDiffArgument,
    )>();
    received.subschema_for::<(SearchArgument, ArchiveArgument, ArchiveChoicesArgument)>();
    let mut sent = SchemaSettings::draft2020_12().for_serialize().into_generator();
    sent.subschema_for::<(Boards, Inbox, Context, CommandResult, FileChanged, MergeResult, Review, CodeDiff)>();
    sent.subschema_for::<SearchResults>();
    sent.subschema_for::<(ItemChoices, ArchiveChoices)>();

    let mut schemas = received.take_definitions(true);
    schemas.extend(sent.take_definitions(true));
    schema::read(&schemas)
}

#[test]
fn generated_plugin_types_match_the_code() {
    let definitions = definitions();
    let files = [
        ("editors/vscode/src/shared/protocol.ts", typescript::write(NOTICE, &definitions)),
        ("editors/nvim/lua/agent_notes/types.lua", lua::write(NOTICE, &definitions)),
    ];
    for (name, text) in files {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
        if std::env::var_os("UPDATE_GENERATED").is_some() {
            std::fs::write(&path, &text).unwrap();
        }
        let is_current = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n") == text;
        assert!(is_current, "{name} is out of date: run `UPDATE_GENERATED=1 cargo test generated`");
    }
}
