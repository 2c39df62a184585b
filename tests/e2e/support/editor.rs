//! An LSP client with buffers.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::Command;
use std::sync::mpsc::{self, Receiver};

use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use super::{PATIENCE, Process, Vault, text};

pub struct Editor<'v> {
    vault: &'v Vault,
    server: Process,
    incoming: Receiver<Value>,
    /// Also the next request id and the next version.
    counter: u64,
    buffers: BTreeMap<String, String>,
    pub diagnostics: BTreeMap<String, Value>,
    /// Every message that was not a reply or a diagnostic.
    pub heard: Vec<Value>,
    pub server_capabilities: Value,
}

fn read_frame(output: &mut impl BufRead) -> Option<Value> {
    let headers: Vec<_> = output.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = headers.first()?.strip_prefix("Content-Length: ")?.parse().ok()?;
    serde_json::from_reader(output.take(length)).ok()
}

fn usual_params(root: Option<Url>, options: Value) -> Value {
    let capabilities = json!({
        "workspace": { "applyEdit": true, "workspaceEdit": { "documentChanges": true } },
        "window": { "workDoneProgress": true },
        "textDocument": {
            "codeAction": { "disabledSupport": true, "codeActionLiteralSupport": {} },
            "completion": { "completionItem": { "snippetSupport": true } },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
            "hover": { "contentFormat": ["markdown"] },
        },
    });
    json!({ "rootUri": root, "capabilities": capabilities, "initializationOptions": options })
}

impl<'v> Editor<'v> {
    /// An editor that does not reload, so moves on open notes go into their buffers.
    pub fn start(vault: &'v Vault) -> Editor<'v> {
        Editor::start_with(vault, Some(&vault.root), false)
    }

    pub fn start_with(vault: &'v Vault, root: Option<&Path>, reloads: bool) -> Editor<'v> {
        Editor::start_command(vault, &mut vault.command(&["lsp", "--stdio"]), root, reloads)
    }

    pub fn start_command(
        vault: &'v Vault,
        command: &mut Command,
        root: Option<&Path>,
        reloads: bool,
    ) -> Editor<'v> {
        let root = root.map(|root| Url::from_file_path(root).unwrap());
        Editor::initialized(vault, command, usual_params(root, json!({ "reloadsFromDisk": reloads })))
    }

    /// An editor with our plugin, which also renames files. The test calls `merge` for it.
    pub fn merging(vault: &'v Vault) -> Editor<'v> {
        let mut params =
            usual_params(Url::from_file_path(&vault.root).ok(), json!({ "mergesWithFile": true }));
        params["capabilities"]["workspace"]["workspaceEdit"]["resourceOperations"] = json!(["rename"]);
        Editor::initialized(vault, &mut vault.command(&["lsp"]), params)
    }

    pub fn initialized(vault: &'v Vault, command: &mut Command, params: Value) -> Editor<'v> {
        let mut server = Process::start(command);
        let mut output = BufReader::new(server.0.stdout.take().unwrap());
        let (sender, incoming) = mpsc::channel();
        std::thread::spawn(
            move || while read_frame(&mut output).is_some_and(|frame| sender.send(frame).is_ok()) {},
        );
        let (buffers, diagnostics, heard, server_capabilities) = Default::default();
        let mut editor =
            Editor { vault, server, incoming, counter: 0, buffers, diagnostics, heard, server_capabilities };
        editor.server_capabilities = editor.ask("initialize", params)["capabilities"].clone();
        editor.notify("initialized", json!({}));
        editor.settle();
        editor
    }

    pub fn uri(&self, name: &str) -> String {
        Url::from_file_path(self.vault.path(name)).unwrap().into()
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.server.0.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send_frame(&mut self, body: &str) {
        self.send_bytes(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_frame(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    /// Sends a request without waiting for the reply, and gives its id.
    pub fn post(&mut self, method: &str, params: Value) -> u64 {
        self.counter += 1;
        self.send_frame(
            &json!({ "jsonrpc": "2.0", "id": self.counter, "method": method, "params": params }).to_string(),
        );
        self.counter
    }

    #[track_caller]
    pub fn receive(&mut self) -> Value {
        let received = self.incoming.recv_timeout(PATIENCE);
        received.unwrap_or_else(|error| panic!("{error}, with {:#?}", self.diagnostics))
    }

    pub fn handle(&mut self, message: Value) {
        let params = &message["params"];
        if message["method"] == "textDocument/publishDiagnostics" {
            self.diagnostics.insert(params["uri"].as_str().unwrap().into(), params["diagnostics"].clone());
            return;
        }
        if message["method"].is_string() && !message["id"].is_null() {
            let is_edit = message["method"] == "workspace/applyEdit";
            is_edit.then(|| self.apply(&params["edit"]));
            let result = is_edit.then(|| json!({ "applied": true }));
            self.send_frame(&json!({ "jsonrpc": "2.0", "id": message["id"], "result": result }).to_string());
        }
        self.heard.push(message);
    }

    #[track_caller]
    pub fn attempt(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        let id = self.post(method, params);
        loop {
            match self.receive() {
                message if message["id"] != id || message["method"].is_string() => self.handle(message),
                reply if reply["error"].is_null() => return Ok(reply["result"].clone()),
                reply => return Err(reply["error"].clone()),
            }
        }
    }

    #[track_caller]
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        self.attempt(method, params).unwrap()
    }

    /// Waits for the index, and for the answer to everything that was sent.
    pub fn settle(&mut self) {
        self.ask("workspace/symbol", json!({ "query": "no such note" }));
    }

    #[track_caller]
    pub fn until(&mut self, is_reached: impl Fn(&Self) -> bool) {
        self.settle();
        while !is_reached(self) {
            let message = self.receive();
            self.handle(message);
        }
    }

    fn text_at(&self, uri: &str) -> String {
        let on_disk = || std::fs::read_to_string(Url::parse(uri).unwrap().to_file_path().unwrap());
        let text = self.buffers.get(uri).cloned().unwrap_or_else(|| on_disk().unwrap_or_default());
        text.trim_start_matches('\u{feff}').to_owned()
    }

    pub fn text(&self, name: &str) -> String {
        self.text_at(&self.uri(name))
    }

    /// Waits until the errors and warnings on show are these.
    #[track_caller]
    pub fn shows<T: AsRef<str>>(&mut self, expected: &[T]) {
        self.until(|editor| {
            let lists = editor.diagnostics.iter().map(|(uri, list)| (uri, list.as_array().unwrap()));
            let faults: Vec<_> = lists
                .flat_map(|(uri, list)| {
                    list.iter().filter(|found| found["severity"] != 3).map(move |found| (uri, found))
                })
                .collect();
            faults.len() == expected.len() && {
                let describe = |(uri, found): (&String, _)| {
                    text::fault(uri.rsplit('/').next().unwrap(), &editor.text_at(uri), found)
                };
                let mut faults: Vec<_> = faults.into_iter().map(describe).collect();
                faults.sort();
                faults.iter().eq(expected.iter().map(AsRef::as_ref))
            }
        });
    }

    fn open_uri(&mut self, uri: &str) {
        let text = self.text_at(uri);
        self.notify(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": uri, "languageId": "markdown", "version": 0, "text": text } }),
        );
        self.buffers.insert(uri.to_owned(), text);
    }

    pub fn open(&mut self, name: &str) {
        self.open_uri(&self.uri(name));
    }

    pub fn close(&mut self, name: &str) {
        self.buffers.remove(&self.uri(name));
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(name) } }));
    }

    fn change(&mut self, uri: &str, text: String, change: Value) {
        self.counter += 1;
        self.buffers.insert(uri.to_owned(), text);
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": { "uri": uri, "version": self.counter }, "contentChanges": [change] }),
        );
    }

    #[track_caller]
    pub fn type_over(&mut self, name: &str, old: &str, new: &str) {
        let text = self.text(name);
        let start = text.find(old).unwrap_or_else(|| panic!("{old:?} is not in:\n{text}"));
        let range =
            json!({ "start": text::position(&text, start), "end": text::position(&text, start + old.len()) });
        self.change(&self.uri(name), text.replacen(old, new, 1), json!({ "range": range, "text": new }));
    }

    pub fn apply(&mut self, edit: &Value) {
        for document in edit["documentChanges"].as_array().unwrap() {
            if document["kind"] == "rename" {
                self.rename(document["oldUri"].as_str().unwrap(), document["newUri"].as_str().unwrap());
                continue;
            }
            let uri = document["textDocument"]["uri"].as_str().unwrap();
            if !self.buffers.contains_key(uri) {
                self.open_uri(uri);
            }
            let text = text::edited(&self.buffers[uri], &document["edits"]);
            self.change(uri, text.clone(), json!({ "text": text }));
        }
    }

    fn rename(&mut self, old: &str, new: &str) {
        let text = self.buffers.remove(old).unwrap();
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": old } }));
        let [from, to] = [old, new].map(|uri| Url::parse(uri).unwrap().to_file_path().unwrap());
        std::fs::rename(from, to).unwrap();
        self.open_uri(new);
        self.change(new, text.clone(), json!({ "text": text }));
    }

    /// As a reload or an undo does.
    pub fn set_text(&mut self, name: &str, text: &str) {
        self.change(&self.uri(name), text.to_owned(), json!({ "text": text }));
    }

    pub fn mark_dirty(&mut self, name: &str) {
        self.notify("agentNotes/dirty", json!({ "uri": self.uri(name), "dirty": true }));
    }

    /// Does what a plugin does before a save. False when there are conflicts.
    pub fn merge(&mut self, name: &str) -> bool {
        let merged = self.ask("agentNotes/merge", json!({ "uri": self.uri(name) }));
        if merged["hasConflicts"] == true {
            return false;
        }
        self.set_text(name, merged["text"].as_str().unwrap());
        true
    }

    pub fn has(&self, name: &str, code: &str) -> bool {
        self.diagnostics.get(&self.uri(name)).is_some_and(|list| super::column(list, "code").contains(&code))
    }

    /// Saves every buffer, in place.
    pub fn save(&mut self) {
        self.buffers.clone().keys().for_each(|uri| self.save_uri(uri));
    }

    pub fn save_only(&mut self, name: &str) {
        self.save_uri(&self.uri(name));
    }

    fn save_uri(&mut self, uri: &str) {
        std::fs::write(Url::parse(uri).unwrap().to_file_path().unwrap(), &self.buffers[uri]).unwrap();
        self.notify("textDocument/didSave", json!({ "textDocument": { "uri": uri } }));
    }

    /// Asks about a note, with the cursor at the `^` in `around`.
    #[track_caller]
    pub fn at(&mut self, method: &str, name: &str, around: &str, mut params: Value) -> Value {
        let text = self.text(name);
        let start =
            text.find(&around.replace('^', "")).unwrap_or_else(|| panic!("{around:?} is not in:\n{text}"));
        params["position"] = text::position(&text, start + around.find('^').unwrap_or(0));
        params["range"] = json!({ "start": params["position"], "end": text::position(&text, text.len()) });
        params["textDocument"] = json!({ "uri": self.uri(name) });
        self.ask(&format!("textDocument/{method}"), params)
    }

    pub fn about(&mut self, method: &str, name: &str) -> Value {
        self.at(method, name, "", json!({ "context": { "diagnostics": [] } }))
    }

    /// Runs `agentNotes.<verb>`. A refusal comes back as its envelope.
    pub fn command(&mut self, verb: &str, argument: Value) -> Result<Value, Value> {
        let params = json!({ "command": format!("agentNotes.{verb}"), "arguments": [argument] });
        self.attempt("workspace/executeCommand", params).map_err(|error| {
            assert_eq!(error["code"], -32803, "{error}");
            error["data"].clone()
        })
    }

    pub fn decide(&mut self, verb: &str, name: &str) -> Result<Value, Value> {
        self.command(verb, json!({ "uri": self.uri(name) }))
    }

    /// Takes the code action whose title starts so.
    #[track_caller]
    pub fn choose(&mut self, name: &str, title: &str) {
        let actions = self.about("codeAction", name);
        let action = actions
            .as_array()
            .unwrap()
            .iter()
            .find(|action| action["title"].as_str().unwrap().starts_with(title));
        match action.unwrap_or_else(|| panic!("no {title:?} in {:#?}", super::column(&actions, "title"))) {
            action if action["edit"].is_object() => self.apply(&action["edit"]),
            action => drop(self.ask("workspace/executeCommand", action["command"].clone())),
        }
    }
}
