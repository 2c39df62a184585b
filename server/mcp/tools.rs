//! The table of tools.

use std::sync::LazyLock;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::directory::Directory;
use super::transport::OpenCall;
use super::{arguments, reading, schema, search, waiting, working, writing};
use crate::model::Refusal;
use crate::ops::write::Request;

pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    pub effect: Effect,
    /// It may take minutes, so other calls must get past it.
    pub waits: bool,
    pub schema: Value,
    pub run: fn(&Directory, Request, &Value, &OpenCall) -> Result<Value, Refusal>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Reads,
    /// The same call again is refused, even without a `requestId`.
    WritesOnce,
    WritesEachTime,
}

fn read<T: DeserializeOwned>(arguments: &Value) -> Result<T, Refusal> {
    T::deserialize(arguments)
        .map_err(|error| Refusal::invalid(format!("The arguments do not fit the tool's schema: {error}.")))
}

macro_rules! tool {
    ($module:ident::$name:ident($arguments:ident), $effect:ident, $description:literal) => {
        Tool {
            name: stringify!($name),
            description: $description,
            effect: Effect::$effect,
            waits: false,
            schema: schema::of::<arguments::$arguments>(Effect::$effect != Effect::Reads),
            run: |directory, request, given, _| Ok(json!($module::$name(directory, request, read(given)?)?)),
        }
    };
}

pub static ALL: LazyLock<Vec<Tool>> = LazyLock::new(|| {
    vec![
        tool!(
            working::start_work(StartWork),
            WritesEachTime,
            "Claim and start the next free task or item, or the one in name, and get all that is needed to do it. With title, \
         make and start an item for a small fix. id is null if nothing is free."
        ),
        tool!(
            working::submit_work(SubmitWork),
            WritesEachTime,
            "Hand the work that you hold to the user. First commit it, and run its checks with `agent-notes run ID`. \
         Sent again, it replaces the submission."
        ),
        tool!(
            working::ask_user(AskUser),
            WritesOnce,
            "Ask the user about the work that you hold, or the task, item or workflow in name. options are suggested answers. \
         wait_for_work returns the answer."
        ),
        tool!(
            reading::get_next_item(GetNext),
            Reads,
            "List the free tasks and items, rejected work first, and in `held` your own."
        ),
        tool!(
            reading::get_context(GetContext),
            Reads,
            "Read one note with its latest events and moves, and a workflow's tasks. Without a name, list the workflows."
        ),
        tool!(
            writing::claim_item(Claim),
            WritesEachTime,
            "Claim a task or item, or without itemId the next free one, and do not start it. Any write of yours renews the claim; \
         release gives it up."
        ),
        tool!(
            writing::advance_agent_state(Advance),
            WritesOnce,
            "Move a workflow, task or run to a status. A task goes todo, ready, claimed, running, review, (approval) verified, done. \
         get_context lists the moves of any note."
        ),
        tool!(
            writing::approve_agent_gate(Approve),
            WritesEachTime,
            "Approve at a gate that the workflow's mode does not require. A required gate is the user's."
        ),
        tool!(
            writing::reject_agent_gate(Reject),
            WritesOnce,
            "Reject a note that waits at a gate, with a reason."
        ),
        tool!(
            writing::append_agent_event(AppendEvent),
            WritesEachTime,
            "Add a remark to a note's log. The note's own …StatusChanged is carried out as that advance."
        ),
        tool!(writing::upsert_note(UpsertNote), WritesEachTime, "Write one section of an item or task."),
        tool!(
            writing::advance_item(AdvanceItem),
            WritesEachTime,
            "Move an item by a trigger. `start` goes queue, work, review, terminal, and needs the present phase's required notes; \
         `complete` needs them all."
        ),
        tool!(
            writing::create_agent_workflow(CreateWorkflow),
            WritesOnce,
            "Plan a workflow of small tasks, numbered from T001. Give each criteria, checks (shell commands that prove it) and \
         paths (globs of its files). submit sends it to the user."
        ),
        tool!(writing::add_agent_task(AddTask), WritesEachTime, "Add a task to a workflow."),
        tool!(
            writing::revise_plan(RevisePlan),
            WritesEachTime,
            "Change a plan, all or none. submit sends it to the user, also after a rejection. The ids in `changed` wait for them. \
         A parentId of `-` clears it."
        ),
        tool!(writing::update_item(UpdateItem), WritesEachTime, "Change an item."),
        tool!(
            writing::add_agent_run(AddRun),
            WritesEachTime,
            "Record a command. If the action gate is required, advance it to `needs_approval` and wait. Then run `agent-notes run ID`."
        ),
        tool!(
            writing::create_item(CreateItem),
            WritesEachTime,
            "Record follow-up work for later, as an item."
        ),
        tool!(
            writing::create_work_tree(CreateTree),
            WritesEachTime,
            "Create an item with its children and their first notes, all or none. Links take an id, or the `ref` that you give an item."
        ),
        tool!(
            writing::complete_tree(CompleteTree),
            WritesOnce,
            "Complete or cancel an item and all under it. The reply says what was skipped, and why."
        ),
        tool!(search::search_notes(SearchNotes), Reads, "Find notes by words or \"a phrase\"."),
        tool!(
            reading::check_notes(Check),
            Reads,
            "List illegal states in the notes, as after an edit of your own."
        ),
        Tool {
            name: "wait_for_work",
            description: "Wait, instead of polling. reason is `decision` once the note in name no longer waits, `answer`, `work` once something is \
 newly free, or `timeout`: call again.",
            effect: Effect::Reads,
            waits: true,
            schema: schema::of::<arguments::Wait>(false),
            run: |directory, request, given, call| {
                Ok(json!(waiting::wait_for_work(directory, &request, &read(given)?, call)?))
            },
        },
    ]
});
