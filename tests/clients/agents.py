"""The real clients, each with the stream format of its model's API."""

import json
import queue
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from model import PATIENCE, Model

PROGRAMS = Path(__file__).resolve().parents[2] / ".tools/clients/node_modules/.bin"


class Agent:
    """One session. The test is its model: it sends a tool call, and reads the result in the next request."""

    def __init__(self, project, folder=".", options=()):
        self.project, self.model, self.calls, self.options = project, Model(), 0, options
        self.folder = project.root / folder

    def __enter__(self):
        self.log = tempfile.TemporaryFile("w+")
        command, variables = self.prepare()
        self.process = subprocess.Popen(
            [*command, *self.options],
            cwd=self.folder,
            env=self.project.environment | variables,
            stdin=subprocess.DEVNULL,
            stdout=self.log,
            stderr=self.log,
        )
        self.request = self.next_request()
        return self

    def __exit__(self, failure, *_):
        self.model.answers.put(self.stream_of_text("Done."))
        try:
            status = self.process.wait(PATIENCE)
            assert failure or status == 0, self.output()
        finally:
            self.process.kill()
            self.model.close()
            self.log.close()

    def output(self):
        self.log.seek(0)
        return self.log.read()

    def next_request(self):
        for _ in range(PATIENCE):
            try:
                return self.model.requests.get(timeout=1)
            except queue.Empty:
                if self.process.poll() is not None:
                    break
        self.process.kill()
        raise AssertionError(f"The client sent no request:\n{self.output()}")

    def context(self):
        """All that the model was last sent."""
        return json.dumps(self.request, ensure_ascii=False)

    def send(self, tool, arguments):
        self.calls += 1
        self.model.answers.put(self.stream_of_call(f"call_{self.calls}", tool, arguments))

    def receive(self):
        self.request = self.next_request()
        return self.result_of(f"call_{self.calls}")

    def begin(self, tool, **arguments):
        """Calls a tool of agent-notes, and does not wait for it."""
        self.send(self.find_tool(tool), arguments)

    def reply(self):
        text = self.receive()
        assert "{" in text, text
        return json.JSONDecoder().raw_decode(text, text.index("{"))[0]

    def call(self, tool, **arguments):
        self.begin(tool, **arguments)
        return self.reply()


def text_of(content):
    return content if isinstance(content, str) else "\n".join(part.get("text", "") for part in content)


class AnthropicAgent(Agent):
    """It speaks Anthropic's Messages API."""

    def is_offered(self, name):
        return any(offered["name"] == name for offered in self.request["tools"])

    def use(self, tool, **arguments):
        """Calls one of the client's own tools."""
        self.send(tool, arguments)
        return self.receive()

    def result_of(self, call):
        contents = [message["content"] for message in self.request["messages"]]
        blocks = [block for content in contents if isinstance(content, list) for block in content]
        return text_of(next(block for block in blocks if block.get("tool_use_id") == call)["content"])

    def stream_of_call(self, call, tool, arguments):
        block = {"type": "tool_use", "id": call, "name": tool, "input": {}}
        return self.stream(
            block, {"type": "input_json_delta", "partial_json": json.dumps(arguments)}, "tool_use"
        )

    def stream_of_text(self, text):
        return self.stream({"type": "text", "text": ""}, {"type": "text_delta", "text": text}, "end_turn")

    def stream(self, block, delta, stop_reason):
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"msg_{self.calls}_{stop_reason}", "type": "message", "role": "assistant"}
        message |= {"model": self.request["model"], "content": [], "usage": usage}
        return [
            {"type": "message_start", "message": message},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage},
            {"type": "message_stop"},
        ]


class Claude(AnthropicAgent):
    def prepare(self):
        # What Claude Code stores once the user has said that they trust the folder.
        trust = {"projects": {str(self.project.root): {"hasTrustDialogAccepted": True}}}
        (self.project.home / ".claude.json").write_text(json.dumps(trust))
        variables = {
            "ANTHROPIC_BASE_URL": self.model.url,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        permissions = ["--permission-mode", "acceptEdits", "--allowedTools", "Bash(agent-notes run:*)"]
        return [PROGRAMS / "claude", "--print", "Go", *permissions], variables

    def shell(self, command):
        return self.use("Bash", command=command)

    def find_tool(self, tool):
        return self.find_own_tool(f"mcp__agent-notes__{tool}")

    def find_own_tool(self, name):
        if not self.is_offered(name):
            # Claude Code lists an MCP tool by its name alone until the model asks for it.
            self.use("ToolSearch", query=f"select:{name}")
        assert self.is_offered(name), f"{name} is not offered"
        return name

    @contextmanager
    def subagent_in_worktree(self):
        """Within it, the test is the subagent's model."""
        task = {"description": "Work", "prompt": "Do the work.", "subagent_type": "general-purpose"}
        self.send(self.find_own_tool("Agent"), task | {"isolation": "worktree", "run_in_background": False})
        self.request = self.next_request()
        yield
        self.model.answers.put(self.stream_of_text("Done."))
        self.request = self.next_request()


class Codex(Agent):
    def prepare(self):
        (self.project.home / ".codex").mkdir(exist_ok=True)
        (self.project.home / ".codex/config.toml").write_text(f"""
model = "scripted"
model_provider = "scripted"

[model_providers.scripted]
name = "Scripted"
base_url = "{self.model.url}/v1"
wire_api = "responses"
env_key = "SCRIPTED_KEY"

[projects."{self.project.root}"]
trust_level = "trusted"
""")
        return [PROGRAMS / "codex", "exec", "Go"], {"SCRIPTED_KEY": "dummy"}

    def shell(self, command):
        self.send({"name": "exec_command"}, {"cmd": command, "login": False, "yield_time_ms": 30_000})
        return self.receive()

    def find_tool(self, tool):
        spaces = [offered for offered in self.request["tools"] if offered.get("name") == "mcp__agent_notes"]
        assert tool in [offered["name"] for space in spaces for offered in space["tools"]], (
            f"{tool} is not offered"
        )
        return {"namespace": spaces[0]["name"], "name": tool}

    def result_of(self, call):
        outputs = [item for item in self.request["input"] if item.get("type") == "function_call_output"]
        return text_of(next(item for item in outputs if item["call_id"] == call)["output"])

    def stream_of_call(self, call, tool, arguments):
        return self.stream(
            {"type": "function_call", "call_id": call, "arguments": json.dumps(arguments), **tool}
        )

    def stream_of_text(self, text):
        content = [{"type": "output_text", "text": text}]
        return self.stream({"type": "message", "role": "assistant", "content": content})

    def stream(self, item):
        response = {"id": f"response_{self.calls}"}
        return [
            {"type": "response.created", "response": response},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": response},
        ]


class Copilot(AnthropicAgent):
    def prepare(self):
        # What Copilot CLI stores once the user has said that they trust the folder.
        (self.project.home / ".copilot").mkdir(exist_ok=True)
        trust = {"trusted_folders": [str(self.project.root)]}
        (self.project.home / ".copilot/config.json").write_text(json.dumps(trust))
        variables = {
            "COPILOT_OFFLINE": "true",
            "COPILOT_PROVIDER_TYPE": "anthropic",
            "COPILOT_PROVIDER_BASE_URL": self.model.url,
            "COPILOT_PROVIDER_API_KEY": "dummy",
            "COPILOT_MODEL": "scripted",
        }
        return [PROGRAMS / "copilot", "--prompt", "Go", "--allow-all-tools"], variables

    def find_tool(self, tool):
        name = f"agent-notes-{tool}"
        assert self.is_offered(name), [offered["name"] for offered in self.request["tools"]]
        return name


class Gemini(Agent):
    def prepare(self):
        (self.project.home / ".gemini").mkdir(exist_ok=True)
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
        }
        (self.project.home / ".gemini/settings.json").write_text(json.dumps(settings))
        trust = {str(self.project.root): "TRUST_FOLDER"}
        (self.project.home / ".gemini/trustedFolders.json").write_text(json.dumps(trust))
        variables = {"GOOGLE_GEMINI_BASE_URL": self.model.url, "GEMINI_API_KEY": "dummy"}
        return [PROGRAMS / "gemini", "--model", "gemini-2.5-pro", "--prompt", "Go"], variables

    def find_tool(self, tool):
        offered = [own["name"] for group in self.request["tools"] for own in group["functionDeclarations"]]
        name = f"mcp_agent-notes_{tool.replace('ask_user', 'ask_user_in_inbox')}"
        assert name in offered, offered
        return name

    def result_of(self, _):
        parts = [part for content in self.request["contents"] for part in content["parts"]]
        response = [part["functionResponse"]["response"] for part in parts if "functionResponse" in part][-1]
        return response.get("output") or response["error"]

    def stream_of_call(self, call, tool, arguments):
        return self.stream({"functionCall": {"id": call, "name": tool, "args": arguments}})

    def stream_of_text(self, text):
        return self.stream({"text": text})

    def stream(self, part):
        return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]
