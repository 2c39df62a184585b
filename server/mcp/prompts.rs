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
2. Call create_agent_workflow with small tasks and submit: true. Give each a goal, acceptance criteria that I can check, and \
the tasks that it depends on. Propose its checks, the shell commands that prove it, and its paths, the globs of the files that \
it will change.
3. Tell me that it waits, and call wait_for_work with its name.
4. If I reject it, answer my reason and remarks with revise_plan and submit: true.

Start no task before I have approved the plan.",
    },
    Template {
        name: "next_task",
        description: "Take the next free task, do it, and submit it for review.",
        argument: ("workflowId", "Take only a task of this workflow"),
        text: "\
Do the next task with the agent-notes tools.

1. Call start_work. If its id is null, call wait_for_work. If it has a rejection, the reason and remarks say what must \
change. If it has earlierWork or missingCommits, do what their message says first.
2. Do the work. If a choice is mine to make, call ask_user and then wait_for_work. Record other work that you find with \
create_item and foundIn, and leave it.
3. Commit, and run the reply's `run` command in your shell if it has one.
4. Call submit_work with what you ran and saw as evidence.
5. Tell me that it waits. Call start_work again, or wait_for_work with its name.",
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
