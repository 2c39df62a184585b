//! The table of tools.

use std::sync::LazyLock;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::directory::Directory;
use super::transport::OpenCall;
use super::{arguments, reading, schema, search, waiting, writing};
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
            reading::get_next_item(GetNext),
            Reads,
            "List the tasks and items that are free to start, rejected work first, and in `held` those that you have claimed. \
         To take one, call claim_item. When nothing is free, the reply says why."
        ),
        tool!(
            reading::get_context(GetContext),
            Reads,
            "Read one note: its status, text, dependencies, required notes, latest events, and each move with what holds it back \
         for you. For a workflow, also its tasks, paged. Without a name, list the workflows and folders of items."
        ),
        tool!(
            writing::claim_item(Claim),
            WritesEachTime,
            "Claim a task or item so that no other agent moves it; a task becomes `claimed`. Without itemId, atomically claim the \
         next free one. Call again with a new requestId to renew before claimExpiresAt, or with release to give it up."
        ),
        tool!(
            writing::start_work(StartWork),
            WritesEachTime,
            "Claim and start the task or item in `name`, or make and start an item with `title`."
        ),
        tool!(
            writing::advance_agent_state(Advance),
            WritesOnce,
            "Move a workflow, task or run to a status. A task goes todo, ready, claimed, running, review, (approval) verified, done. \
         A workflow goes draft, awaiting_plan_approval, (approval) ready, running, awaiting_review, (approval) \
         awaiting_output_approval, (approval) done. A run goes queued, needs_approval, (approval) running, then succeeded or \
         failed. A gate that the approval mode does not require may be skipped."
        ),
        tool!(
            writing::approve_agent_gate(Approve),
            WritesEachTime,
            "Approve a note that waits at a gate which the workflow's mode does not require. A required gate is the user's: tell \
         them, then take other work or call wait_for_work."
        ),
        tool!(
            writing::reject_agent_gate(Reject),
            WritesOnce,
            "Reject a note that waits at a gate, with a reason. It becomes `blocked`; a run becomes `cancelled`."
        ),
        tool!(
            writing::append_agent_event(AppendEvent),
            WritesEachTime,
            "Add evidence or a remark to a note's log. It changes no status, except that the note's own …StatusChanged with a new \
         status is carried out as that advance. Other state events are refused."
        ),
        tool!(
            writing::upsert_note(UpsertNote),
            WritesEachTime,
            "Write one section of an item or task, replacing what it held: a required note from missingNotes, or `evidence` \
         before you ask for review."
        ),
        tool!(
            writing::advance_item(AdvanceItem),
            WritesEachTime,
            "Move a work item by a trigger. `start` goes queue, work, review, terminal, and needs the present phase's required notes; \
         `complete` needs them all. On missing_notes, fill each with upsert_note and try again. Parents may follow."
        ),
        tool!(
            writing::create_agent_workflow(CreateWorkflow),
            WritesOnce,
            "Create a workflow with its task notes and logs, all or none; nothing is overwritten. It starts as `draft`: advance it to \
         `awaiting_plan_approval` when the plan is ready for the user."
        ),
        tool!(
            writing::add_agent_task(AddTask),
            WritesEachTime,
            "Add a task to a workflow. It starts as `todo`."
        ),
        tool!(
            writing::revise_plan(RevisePlan),
            WritesEachTime,
            "Change a plan, all or none: add, update, drop or reorder tasks. After the user has approved the plan, the ids in \
         `changed` wait for their decision; other tasks go on."
        ),
        tool!(
            writing::update_item(UpdateItem),
            WritesEachTime,
            "Change an item's title, description, type, tags, traits, parent or links."
        ),
        tool!(
            writing::add_agent_run(AddRun),
            WritesEachTime,
            "Record a command that you mean to run, as `queued`. Where the action gate is required, advance it to \
         `needs_approval` and wait. Then run `agent-notes run ID` in your shell."
        ),
        tool!(
            writing::create_item(CreateItem),
            WritesEachTime,
            "Create a work item in the role `queue`. The reply lists the notes that it needs before it can start."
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
        tool!(
            search::search_notes(SearchNotes),
            Reads,
            "Find notes, archived too, by words in titles, sections and logs."
        ),
        tool!(
            reading::check_notes(Check),
            Reads,
            "List illegal states in the notes, errors first. Call it after any edit that was not made through these tools."
        ),
        Tool {
            name: "wait_for_work",
            description: "Wait, instead of polling. With a name, returns reason `decision` once that note no longer waits for one, with its \
 status and any rejection. Returns `work` once something is free (with a name: newly free), or else `timeout`: call again.",
            effect: Effect::Reads,
            waits: true,
            schema: schema::of::<arguments::Wait>(false),
            run: |directory, request, given, call| {
                Ok(json!(waiting::wait_for_work(directory, &request, &read(given)?, call)?))
            },
        },
    ]
});
