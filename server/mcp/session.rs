//! One connection: who is calling, and what it has already been answered.

use std::collections::{HashMap, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use serde_json::{Map, Value};
use tokio::sync::oneshot;

use super::directory::Directory;
use super::normalize::Normalizer;
use super::served::Served;
use super::tools::Tool;
use super::transport::OpenCall;
use crate::model::wording::{excerpt, list};
use crate::model::{Actor, Reason, Refusal};
use crate::note::RequestKey;
use crate::ops::show::code::Caller;
use crate::ops::write::{MEMORY, Request, results};

/// An id that is used again for another call is another question.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Question {
    actor: String,
    request_id: String,
    call: String,
}

/// Each takes a thread.
const MOST_WAITS: usize = 32;

type Answer = Result<Value, Refusal>;

pub struct Call {
    pub tool: &'static Tool,
    pub open: OpenCall,
    pub client: String,
    pub arguments: Map<String, Value>,
    pub reply: oneshot::Sender<Answer>,
}

pub struct Session {
    served: Arc<Served>,
    /// Each call that waits holds a copy.
    waits: Arc<()>,
    answers: HashMap<Question, Answer>,
    asked: VecDeque<(Instant, Question)>,
}

impl Session {
    pub fn new(root: PathBuf, caller: Caller) -> Session {
        Session {
            served: Arc::new(Served::new(root, caller)),
            waits: Arc::default(),
            answers: HashMap::new(),
            asked: VecDeque::new(),
        }
    }

    pub fn end(self) {
        self.served.end();
    }

    /// The prefix is ours, so no client name or label can spell `user`.
    fn actor(&self, client: &str, label: Option<&str>) -> Actor {
        let name = format!("mcp:{}", excerpt(client));
        match label.map(str::trim).filter(|label| !label.is_empty()) {
            Some(label) => Actor::agent(&format!("{name} ({})", excerpt(label))),
            None => Actor::Agent { name: name.into(), connection: Some(self.served.connection) },
        }
    }

    pub fn answer(&mut self, Call { tool, open, client, arguments, reply }: Call) {
        let _span = tracing::debug_span!("tool", name = tool.name).entered();
        let mut normalizer = Normalizer::default();
        let arguments = normalizer.arguments(&tool.schema, &arguments);
        let send = move |answer| drop(reply.send(with_ignored(answer, &normalizer.ignored)));
        let (directory, request, arguments) =
            match arguments.and_then(|arguments| self.prepare(&client, arguments)) {
                Ok(prepared) => prepared,
                Err(refusal) => return send(Err(refusal)),
            };
        if !tool.waits {
            return send(self.run_once(tool, &directory, request, &arguments, &open));
        }
        if Arc::strong_count(&self.waits) > MOST_WAITS {
            let message =
                format!("{MOST_WAITS} calls of `{}` are open already. Cancel one, or let it end.", tool.name);
            return send(Err(Refusal::new(Reason::Overloaded, message).retry_after(1000)));
        }
        let counted = self.waits.clone();
        std::thread::spawn(move || {
            let answer = (tool.run)(&directory, request, &arguments, &open);
            drop(counted);
            send(answer);
        });
    }

    fn prepare(&self, client: &str, arguments: Value) -> Result<(Directory, Request, Value), Refusal> {
        let request = Request::by(self.actor(client, arguments["actor"].as_str()));
        let directory = Directory::open(self.served.clone(), request.actor.clone())?;
        let directory = directory.in_worktree(arguments["worktree"].as_str())?;
        results::collect(&directory, directory.caller(), &directory.root);
        Ok((directory, request, arguments))
    }

    fn run_once(
        &mut self,
        tool: &Tool,
        directory: &Directory,
        mut request: Request,
        arguments: &Value,
        open: &OpenCall,
    ) -> Answer {
        let Some(request_id) = arguments["requestId"].as_str().filter(|id| !id.is_empty()).map(str::to_owned)
        else {
            return (tool.run)(directory, request, arguments, open);
        };
        let call = hash_of_call(tool, arguments);
        let question = Question {
            actor: request.actor.name().to_owned(),
            request_id: request_id.clone(),
            call: call.clone(),
        };
        self.forget_old_answers();
        if let Some(answer) = self.answers.get(&question) {
            tracing::debug!("answered from memory");
            return answer.clone();
        }
        let connection = request.actor.connection();
        // Another connection could take this request for its own.
        if connection.is_some() {
            self.served.announce();
        }
        request.key = Some(RequestKey { request_id, call: Some(call), connection });
        let answer = (tool.run)(directory, request, arguments, open);
        // These two ask for the request to be sent again.
        if !answer.as_ref().is_err_and(|refusal| matches!(refusal.code, Reason::Busy | Reason::WriteFailed)) {
            self.asked.push_back((Instant::now(), question.clone()));
            self.answers.insert(question, answer.clone());
        }
        answer
    }

    fn forget_old_answers(&mut self) {
        while let Some((_, old)) = self.asked.pop_front_if(|(at, _)| at.elapsed() > MEMORY.unsigned_abs()) {
            self.answers.remove(&old);
        }
    }
}

/// The same for the same tool and arguments, in whatever order a client sends them.
fn hash_of_call(tool: &Tool, arguments: &Value) -> String {
    let mut arguments = arguments.clone();
    arguments.sort_all_objects();
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(format!("{} {arguments}", tool.name).as_bytes()))
}

fn with_ignored(answer: Answer, ignored: &[String]) -> Answer {
    if let Err(refusal) = &answer {
        tracing::info!(code = ?refusal.code, "refused: {}", refusal.message);
    }
    match answer {
        _ if ignored.is_empty() => answer,
        Ok(mut reply) => {
            reply["ignored"] = ignored.into();
            Ok(reply)
        }
        Err(refusal) => {
            let message = format!("{} This tool has no argument {}.", refusal.message, list(ignored, "or"));
            Err(Refusal { message, ..refusal })
        }
    }
}
