//! The MCP server: the agents' way in.

mod arguments;
pub mod core_tools;
mod directory;
mod normalize;
mod prompts;
mod reading;
mod replies;
mod schema;
mod search;
mod served;
mod session;
pub mod tools;
mod transport;
mod waiting;
mod working;
mod writing;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{
    SyncSender, {self},
};

use rmcp::model::*;
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::json;
use session::{Call, Session};
use tokio::sync::oneshot;
use tools::Effect;
use transport::{Backlog, OpenCall};

use crate::model::wording::excerpt;
use crate::model::{Reason, Refusal};
use crate::ops::show::code::Caller;

const MOST_WAITING: usize = 256;

/// Gemini CLI has a tool of this name. Where it cannot ask, it hides that one, and with it any server's.
const ASK_USER: &str = "ask_user";
const ASK_USER_IN_GEMINI: &str = "ask_user_in_inbox";

const INSTRUCTIONS: &str = "\
Plans, tasks and approvals live in notes; change them only through these tools. start_work gives you the next task, or \
with title a new item for a small fix. Do it, commit, run the reply's `run` command if it has one, and call submit_work. \
If the choice is the user's, call ask_user and wait_for_work rather than guess. Record other work that you find with \
create_item and foundIn. Only the user approves: tell them what waits, then call start_work again or wait_for_work. \
Rejected work comes back first, with the reason. A refusal says what to do next. \
name takes a note's path or id; workflowId narrows an id or a list, and folder a list. actor is your label: keep \
it the same, since your claims go by it. summary is one line for the log. worktree is your working folder: give it if you \
have changed worktrees. cursor takes a reply's nextCursor. Send a fresh requestId with a write, and the same one only to resend it.";

/// For the arguments that only the other tools show.
const MORE_INSTRUCTIONS: &str = " itemId is the same as name. With expected_updated_at, a write is refused if the note has changed since.";

/// Which tools are listed. All of them answer.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum ToolSet {
    /// The ten that plan, start, ask and submit
    Core,
    All,
}

/// The tools whose answer depends on where the agent works.
pub const TOOLS_WITH_WORKTREE: &[&str] = &[
    "advance_agent_state",
    "advance_item",
    "append_agent_event",
    "ask_user",
    "claim_item",
    "complete_tree",
    "get_context",
    "start_work",
    "submit_work",
    "wait_for_work",
];

/// Calls start one at a time, so a request that is sent twice finds its first answer.
struct Server {
    calls: SyncSender<Call>,
    backlog: Arc<Backlog>,
    listed: ToolSet,
}

pub async fn serve(notes_dir: PathBuf, caller: Caller, listed: ToolSet) -> Result<(), String> {
    let (sender, calls) = mpsc::sync_channel::<Call>(MOST_WAITING);
    let worker = tokio::task::spawn_blocking(move || {
        let mut session = Session::new(notes_dir, caller);
        for call in calls {
            let _span =
                tracing::info_span!("call", tool = call.tool.name, id = %call.open.id, client = call.client)
                    .entered();
            // A panic drops the call's reply, which the caller is then told.
            let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| session.answer(call)));
        }
        session.end();
    });
    let (stdio, writer) = transport::Stdio::start();
    let outcome = serve_client(Server { calls: sender, backlog: stdio.backlog(), listed }, stdio).await;
    // The replies that are still queued go out before the process ends.
    let _ = tokio::task::spawn_blocking(move || writer.join()).await;
    outcome?;
    worker.await.map_err(|error| error.to_string())
}

async fn serve_client(server: Server, stdio: transport::Stdio) -> Result<(), String> {
    let running = server.serve(stdio).await.map_err(|error| format!("No MCP client connected: {error}."))?;
    running.waiting().await.map_err(|error| error.to_string())?;
    Ok(())
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_prompts().enable_tools().build())
            .with_server_info(Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION")))
            .with_instructions(
                [INSTRUCTIONS, if self.listed == ToolSet::All { MORE_INSTRUCTIONS } else { "" }].concat(),
            )
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::with_all_items(prompts::list()))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<GetPromptResponse, ErrorData> {
        let unknown =
            || ErrorData::invalid_params(format!("There is no prompt `{}`.", excerpt(&request.name)), None);
        prompts::get(&request.name, &request.arguments.clone().unwrap_or_default())
            .map(Into::into)
            .ok_or_else(unknown)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let is_gemini = context.client_info().is_some_and(|client| client.name.contains("gemini"));
        let described = |tool: &tools::Tool, description, schema| {
            let name = if is_gemini && tool.name == ASK_USER { ASK_USER_IN_GEMINI } else { tool.name };
            let hints = ToolAnnotations::new()
                .read_only(tool.effect == Effect::Reads)
                // No tool deletes a note or an event, and the log keeps the text that a write replaces.
                .destructive(false)
                .idempotent(tool.effect != Effect::WritesEachTime)
                .open_world(false);
            Tool::new(name, description, schema).annotate(hints)
        };
        let listed = match self.listed {
            ToolSet::All => tools::ALL
                .iter()
                .map(|tool| described(tool, tool.description, schema::published(&tool.schema)))
                .collect(),
            ToolSet::Core => core_tools::listed()
                .map(|(tool, description, schema)| described(tool, description, schema))
                .collect(),
        };
        Ok(ListToolsResult::with_all_items(listed))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let name = if request.name == ASK_USER_IN_GEMINI { ASK_USER } else { &request.name };
        let tool = tools::ALL.iter().find(|tool| tool.name == name);
        let tool = tool.ok_or_else(|| {
            ErrorData::invalid_params(format!("There is no tool `{}`.", excerpt(&request.name)), None)
        })?;
        let client = context.client_info().map_or_else(|| "unknown".to_owned(), |client| client.name);
        let open =
            OpenCall { id: context.id, received: jiff::Timestamp::now(), backlog: self.backlog.clone() };
        let (reply, answer) = oneshot::channel();
        let call = Call { tool, open, client, arguments: request.arguments.unwrap_or_default(), reply };
        let answer = match self.calls.try_send(call) {
            Ok(()) => answer.await.map_err(|_| {
                ErrorData::internal_error(
                    "agent-notes hit a bug, and is still running. Read the note before you retry.",
                    None,
                )
            })?,
            Err(_) => {
                let message = format!(
                    "Over {MOST_WAITING} calls are waiting, so this one was not run. Send it again later."
                );
                Err(Refusal::new(Reason::Overloaded, message).retry_after(1000))
            }
        };
        Ok(answer
            .map_or_else(
                |refusal| CallToolResult::structured_error(json!({ "error": refusal })),
                CallToolResult::structured,
            )
            .into())
    }
}
