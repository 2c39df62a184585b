"""The official MCP SDK takes a workflow to `done`, and a stock LSP client approves each gate."""

import json
import os
import tempfile
import unittest
from pathlib import Path

from lsprotocol import types
from mcp import Client, StdioServerParameters
from pygls.lsp.client import LanguageClient

BINARY = os.environ["AGENT_NOTES_BIN"]


class Workflow(unittest.IsolatedAsyncioTestCase):
    async def asyncSetUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="vault-")))
        self.editor = LanguageClient("editor", "1")
        for method in ("textDocument/publishDiagnostics", "agentNotes/boardChanged"):
            self.editor.feature(method)(lambda _: None)
        await self.editor.start_io(BINARY, "lsp")
        await self.editor.initialize_async(
            types.InitializeParams(capabilities=types.ClientCapabilities(), root_uri=self.root.as_uri())
        )
        self.editor.initialized(types.InitializedParams())

    async def asyncTearDown(self):
        await self.editor.shutdown_async(None)
        self.editor.exit(None)
        await self.editor.stop()

    async def call(self, tool, **arguments):
        result = await self.agent.call_tool(tool, arguments)
        self.assertFalse(result.is_error, result.structured_content)
        return result.structured_content

    async def advance(self, name, *statuses):
        for status in statuses:
            self.assertEqual((await self.call("advance_agent_state", name=name, to=status))["status"], status)

    async def pass_gate(self, name, gate_state, approved):
        await self.advance(name, gate_state)
        refused = await self.agent.call_tool("approve_agent_gate", {"name": name})
        self.assertEqual(refused.structured_content["error"]["code"], "user_approval_required")
        await self.editor.workspace_execute_command_async(
            types.ExecuteCommandParams("agentNotes.approve", [{"uri": (self.root / name).as_uri()}])
        )
        self.assertEqual((await self.call("get_context", name=name))["status"], approved)

    async def work_to_done(self):
        self.assertIn("claim_item", [tool.name for tool in (await self.agent.list_tools()).tools])
        tasks = [{"id": "T001", "title": "Parse"}, {"id": "T002", "title": "Print", "depends_on": ["T001"]}]
        plan = {"folder": "plan", "workflow_id": "WF001", "title": "R&D <1>", "goal": "Ship", "tasks": tasks}
        workflow = (await self.call("create_agent_workflow", approval_mode="manual", **plan))["name"]
        await self.pass_gate(workflow, "awaiting_plan_approval", "ready")
        await self.advance(workflow, "running")
        for task in tasks:
            claimed = await self.call("claim_item", requestId=task["id"])
            self.assertEqual(claimed["id"], task["id"])
            await self.advance(claimed["name"], "running")
            run = (await self.call("add_agent_run", name=workflow, title="Test", command="make test"))["name"]
            await self.pass_gate(run, "needs_approval", "running")
            await self.advance(run, "succeeded")
            await self.call("upsert_note", itemId=claimed["name"], key="evidence", body="All tests pass.")
            await self.pass_gate(claimed["name"], "review", "verified")
            await self.advance(claimed["name"], "done")
        await self.pass_gate(workflow, "awaiting_review", "awaiting_output_approval")
        await self.editor.workspace_execute_command_async(
            types.ExecuteCommandParams("agentNotes.approve", [{"uri": (self.root / workflow).as_uri()}])
        )
        self.assertEqual((await self.call("get_context", name=workflow))["status"], "done")

    async def in_vault(self, form, opening):
        (self.root / ".noted-vault.json").write_text(json.dumps({"format": form}))
        server = StdioServerParameters(command=BINARY, args=["mcp", "--notes-dir", str(self.root)])
        async with Client(server) as self.agent:
            await self.work_to_done()
            self.assertEqual(await self.call("check_notes"), {"notes": 8, "diagnostics": [], "total": 0})
        self.assertEqual({note.read_text()[0] for note in self.root.glob("plan/*")}, {opening})

    async def test_in_a_markdown_vault(self):
        await self.in_vault("markdown", "#")

    async def test_in_an_html_vault(self):
        await self.in_vault("html", "<")
