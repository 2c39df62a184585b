//! The prompts that a client offers its user, often as slash commands.

use rmcp::model::{GetPromptResult, JsonObject, Prompt, PromptArgument, PromptMessage, Role};

struct Template {
    name: &'static str,
    description: &'static str,
    /// The name and description of its one argument, which may be left out.
    argument: (&'static str, &'static str),
    text: &'static str,
}

const ALL: &[Template] = &[
    Template {
        name: "plan",
        description: "Plan a piece of work, and put the plan before the user.",
        argument: ("goal", "What the work is for"),
        text: "\
Plan the work below with the agent-notes tools. If no goal is given, ask me for it.

1. Read the code that it touches, and call get_context to see which workflows there are.
2. Call create_agent_workflow with small tasks. Give each a goal, acceptance criteria that I can check, and depends_on. \
Propose its checks, the shell commands that prove it, and its paths, the globs of the files that it will change.
3. Advance the workflow to awaiting_plan_approval, tell me that it waits, and call wait_for_work with its name.
4. If I reject it, answer my reason and remarks with revise_plan, advance it to draft, and submit it again.

Start no task before I have approved the plan.",
    },
    Template {
        name: "next_task",
        description: "Take the next free task, do it, and submit it for review.",
        argument: ("workflowId", "Take only a task of this workflow"),
        text: "\
Do the next task with the agent-notes tools.

1. Call get_next_item. Go on with what you hold; else call claim_item. If nothing is free, call wait_for_work.
2. Read the task with get_context. If it has a rejection, its reason and remarks say what must change.
3. Advance it to running, do the work, and commit it. Renew the claim before it expires.
4. Write what you ran and saw into its evidence section with upsert_note, and advance it to review.
5. Tell me that it waits. Take other work, or call wait_for_work with its name.

For a work item, fill its missingNotes and move it with advance_item.",
    },
];

pub fn list() -> Vec<Prompt> {
    let describe = |Template { name, description, argument, .. }: &Template| {
        let argument = PromptArgument::new(argument.0).with_description(argument.1).with_required(false);
        Prompt::new(*name, Some(*description), Some(vec![argument]))
    };
    ALL.iter().map(describe).collect()
}

pub fn get(name: &str, arguments: &JsonObject) -> Option<GetPromptResult> {
    let template = ALL.iter().find(|template| template.name == name)?;
    let (key, _) = template.argument;
    let mut text = template.text.to_owned();
    if let Some(value) = arguments.get(key).and_then(|value| value.as_str()).filter(|value| !value.is_empty())
    {
        text += &format!("\n\n{key}: {value}");
    }
    Some(
        GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)])
            .with_description(template.description),
    )
}
