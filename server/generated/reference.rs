//! The pages of `docs/reference` that list what the code declares.

use clap::{Arg, Command, CommandFactory};
use serde_json::Value;

use crate::cli::Cli;
use crate::config::keys::{self, Key};
use crate::mcp::{core_tools, tools};
use crate::model::wording::list;
use crate::model::{Gates, Kind, Mode};
use crate::note::fields;

fn opening(title: &str, source: &str, text: &str) -> String {
    format!(
        "# {title}\n\n<!-- Generated from {source} by `UPDATE_GENERATED=1 cargo test generated`. -->\n\n{text}\n"
    )
}

/// Nothing, where there are no rows.
fn table<const N: usize>(head: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let line = |cells: [String; N]| {
        format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|").replace('\n', " ")).join(" | "))
    };
    let rows: String = rows.map(line).collect();
    if rows.is_empty() {
        return rows;
    }
    format!("\n{}|{}\n{rows}", line(head.map(str::to_owned)), "---|".repeat(N))
}

pub fn commands() -> String {
    let text = "\
```sh
agent-notes reject T002 --reason \"Lower case fails\"
```

A `NOTE` is a path, an id, or `WF001/T002` where ids repeat. The exit status is 0 when the command is done or the notes are
clean, 1 when a move is refused or `check` finds errors, and 2 when the command could not run. With `--json`, a refusal is
printed as [`{\"error\": …}`](mcp.md#refusals).";
    let mut cli = Cli::command();
    cli.build();
    opening("Commands", "server/cli/", text) + &subcommands(&cli, "")
}

fn subcommands(parent: &Command, prefix: &str) -> String {
    let section = |command: &Command| {
        let name = format!("{prefix}{}", command.get_name());
        let about = command.get_about().map(ToString::to_string).unwrap_or_default();
        let usage = command.clone().render_usage().to_string().replace("Usage: ", "");
        let arguments =
            command.get_arguments().filter(|argument| argument.get_id() != "help").map(argument_row);
        let own = format!(
            "\n## {name}\n\n{about}.\n\n```text\n{usage}\n```\n{}",
            table(["Argument", "Meaning"], arguments)
        );
        own + &subcommands(command, &format!("{name} "))
    };
    parent.get_subcommands().filter(|command| command.get_name() != "help").map(section).collect()
}

fn argument_row(argument: &Arg) -> [String; 2] {
    let mut meaning = argument.get_help().map(ToString::to_string).unwrap_or_default();
    let values = argument.get_possible_values();
    if argument.get_action().takes_values() && !values.is_empty() {
        meaning += &format!(" ({})", list(values.iter().map(|value| value.get_name()), "or"));
    }
    [format!("`{argument}`"), meaning.trim().to_owned()]
}

pub fn tools() -> String {
    let text = "\
`agent-notes mcp --tools core` lists only the tools that are marked *core*, without their rare arguments. Every tool answers
in either case. [The MCP server](mcp.md) explains the arguments that many tools share, claims and refusals.";
    let core: Vec<_> = core_tools::listed().map(|(tool, ..)| tool.name).collect();
    let section = |tool: &tools::Tool| {
        let mark = if core.contains(&tool.name) { "*Core.* " } else { "" };
        let rows = table(["Argument", "Type", "Meaning"], parameter_rows(&tool.schema, "").into_iter());
        format!("\n## {}\n\n{mark}{}\n{rows}", tool.name, tool.description)
    };
    opening("MCP tools", "server/mcp/", text) + &tools::ALL.iter().map(section).collect::<String>()
}

fn parameter_rows(schema: &Value, prefix: &str) -> Vec<[String; 3]> {
    let mut rows = Vec::new();
    for (name, own) in schema["properties"].as_object().into_iter().flatten() {
        let is_required =
            schema["required"].as_array().is_some_and(|names| names.contains(&name.as_str().into()));
        let values = own["enum"].as_array().map(|values| list(values.iter().filter_map(Value::as_str), "or"));
        let kind = values.unwrap_or_else(|| own["type"].as_str().unwrap_or_default().to_owned());
        rows.push([
            format!("`{prefix}{name}`"),
            kind + if is_required { ", required" } else { "" },
            own["description"].as_str().unwrap_or_default().to_owned(),
        ]);
        rows.extend(parameter_rows(own, &format!("{prefix}{name}.")));
        rows.extend(parameter_rows(&own["items"], &format!("{prefix}{name}[].")));
    }
    rows.retain(|[name, ..]| !["`actor`", "`requestId`"].contains(&name.as_str()));
    rows
}

pub fn config() -> String {
    let text = "\
These are the keys of `.agent-notes.yaml`. [The guide](../config.md) has an example, and says what a mistake in it does.";
    let groups = [
        ("At the top", keys::root::KEYS),
        ("A schema in `work_item_schemas`", keys::schema::KEYS),
        ("A trait in `traits`", keys::item_trait::KEYS),
        ("An entry of a schema's or a trait's `notes`", keys::note::KEYS),
        ("An entry of a trait's `resources`", keys::resource::KEYS),
        ("A resource in the top `resources`", keys::resource_defaults::KEYS),
        ("`note_limits`", keys::note_limits::KEYS),
    ];
    let row = |key: &Key| {
        let meaning = match key.shape {
            keys::Shape::NotObeyed(why) => format!("Task Orchestrator's. It gets a warning, because {why}."),
            keys::Shape::Unused => "Task Orchestrator's. It is passed over.".to_owned(),
            _ => key.meaning.to_owned(),
        };
        [format!("`{}`", key.name), meaning]
    };
    let section = |(title, keys): (&str, &[Key])| {
        format!("\n## {title}\n{}", table(["Key", "Meaning"], keys.iter().map(row)))
    };
    opening("Config keys", "server/config/keys.rs", text) + &groups.map(section).concat()
}

pub fn fields() -> String {
    let text = "\
These are the fields of a note's [metadata](notes.md#metadata). Other fields are kept as they are.";
    let row = |field: &fields::Field| {
        [
            format!("`{}`{}", field.name, if field.is_required() { ", required" } else { "" }),
            field.meaning.to_owned(),
        ]
    };
    let shared: Vec<_> = fields::of(None).collect();
    let section = |kind: &Kind| {
        let own = fields::of(Some(*kind)).filter(|field| !shared.contains(field));
        format!("\n## {kind}\n\n{}\n{}", kind.meaning(), table(["Field", "Meaning"], own.map(row)))
    };
    opening("Metadata fields", "server/note/fields.rs", text)
        + &format!("\n## Every note\n{}", table(["Field", "Meaning"], shared.iter().copied().map(row)))
        + &Kind::ALL.iter().map(section).collect::<String>()
        + &format!(
            "\n## An entry of a workflow's tasks\n{}",
            table(["Field", "Meaning"], fields::ENTRY.iter().map(row))
        )
}

pub fn lifecycles() -> String {
    let text = "\
A note starts at the first status of its table. It *advances* to another, except at a gate, which it leaves by being approved
or rejected. Where a gate is required, an advance that would go round it is refused. Items move by [triggers](../items.md#moving-an-item).";
    let every_gate: Gates = Mode::Manual.gates();
    let section = |kind: Kind| {
        let row = |status: crate::model::Status| {
            let target = |to: &crate::model::Status| match every_gate.skipped_by(kind, status, *to) {
                Some(gate) => format!("`{to}` (round the {gate} gate)"),
                None => format!("`{to}`"),
            };
            let gate = kind.gate_state(status).map(|own| {
                format!("{}: `{}` if approved, `{}` if rejected", own.gate, own.approved, own.rejected)
            });
            let targets: Vec<_> = kind.next(status).iter().map(target).collect();
            [format!("`{status}`"), status.meaning().to_owned(), targets.join(", "), gate.unwrap_or_default()]
        };
        format!(
            "\n## {kind}\n{}",
            table(["Status", "Meaning", "Advances to", "Gate"], kind.statuses().map(row))
        )
    };
    let modes = Mode::ALL.iter().map(|mode| [format!("`{mode}`"), mode.meaning().to_owned()]);
    opening("Lifecycles", "server/model/", text)
        + &[Kind::Workflow, Kind::Task, Kind::Run].map(section).concat()
        + &format!("\n## Approval modes\n{}", table(["A workflow's `approvalMode`", "Meaning"], modes))
}
