"""Each client does a whole piece of work, with no set-up but `agent-notes init`."""

import json
import socket
import tempfile
import unittest
from pathlib import Path

from agents import Claude, Codex, Copilot, Gemini
from project import Project

TASK = {"title": "Parse coupons", "acceptanceCriteria": "- Takes lower case"}
PLAN = {"title": "Coupons", "goal": "Take coupons", "tasks": [TASK], "submit": True}


class Clients(unittest.TestCase):
    def setUp(self):
        self.assertEqual(
            [name for _, name in socket.if_nameindex()], ["lo"], "Start this with tests/clients/run."
        )
        # Codex's sandbox may write all of /tmp, which is not where people keep their projects.
        self.project = Project(
            self.enterContext(tempfile.TemporaryDirectory(prefix="clients-", dir="/var/tmp"))
        )

    def wait_for(self, agent, name, *command):
        agent.begin("wait_for_work", name=name, timeoutSeconds=600)
        self.project.decide(*command)
        return agent.reply()

    def submit(self, agent, code):
        (self.project.root / "coupons.py").write_text(code)
        self.project.commit()
        self.assertEqual(agent.call("submit_work", evidence=f"`{code}`").get("status"), "review")

    def plan_ask_rework_and_finish(self, agent):
        self.assertIn("They are notes in `notes/`", agent.context())
        self.assertNotIn("claim_item", agent.context())
        self.assertEqual(agent.call("create_agent_workflow", **PLAN).get("status"), "awaiting_plan_approval")
        agent.begin("advance_agent_state", name="WF001", to="ready")
        self.assertIn("waits for the user's decision", agent.receive())
        self.assertEqual(agent.call("wait_for_work", name="WF001", timeoutSeconds=1)["reason"], "timeout")
        self.assertEqual(self.wait_for(agent, "WF001", "approve", "WF001")["status"], "ready")

        self.assertIn("Takes lower case", str(agent.call("start_work")))
        agent.call("ask_user", question="Keep the case?", options=["Yes", "No"])
        answered = self.wait_for(agent, "T001", "answer", "T001", "No")
        self.assertEqual((answered["reason"], answered["answer"]), ("answer", "No"))
        self.submit(agent, "parse = str")
        self.wait_for(agent, "T001", "reject", "T001", "--remark", "coupons.py:1: Lower case fails")
        remark = {"path": "coupons.py", "line": 1, "text": "Lower case fails"}
        self.assertEqual(agent.call("start_work")["rejection"]["remarks"], [remark])
        self.submit(agent, "parse = str.upper")
        self.assertEqual(self.wait_for(agent, "T001", "approve", "T001")["status"], "verified")

        self.assertIsNone(agent.call("start_work")["id"])
        self.assertEqual(self.wait_for(agent, "WF001", "close", "WF001")["status"], "done")
        self.assertIn("0 errors, 0 warnings", self.project.run("agent-notes", "check", "--base", "HEAD"))

    def test_claude_plans_asks_reworks_and_finishes(self):
        with Claude(self.project) as agent:
            self.plan_ask_rework_and_finish(agent)

    def test_codex_plans_asks_reworks_and_finishes(self):
        with Codex(self.project) as agent:
            self.plan_ask_rework_and_finish(agent)

    def test_copilot_plans_asks_reworks_and_finishes(self):
        with Copilot(self.project) as agent:
            self.plan_ask_rework_and_finish(agent)
        # The server shortens its waits by that name.
        self.assertIn("copilot", next(self.project.root.glob("notes/*/task-*")).read_text())

    def test_gemini_plans_asks_reworks_and_finishes(self):
        with Gemini(self.project) as agent:
            self.plan_ask_rework_and_finish(agent)

    def test_gemini_clears_a_parent(self):
        self.project.run("agent-notes", "new", "workflow", "Coupons")
        self.project.run("agent-notes", "new", "task", "WF001", "Part", "--parent", "T001")
        with Gemini(self.project) as agent:
            agent.call("revise_plan", name="WF001", update=[{"id": "T002", "parentId": "-"}])
        self.assertIn('"parentId": null', next(self.project.root.glob("notes/task-T002-*")).read_text())

    def test_copilot_edits_with_the_binary_and_without(self):
        for name in ("with.py", "without.py"):
            with Copilot(self.project) as agent:
                said = agent.use("create", path=str(self.project.root / name), file_text="parse = str\n")
            self.assertTrue((self.project.root / name).exists(), said)
            self.project.program.unlink(missing_ok=True)

    def test_claude_with_the_language_server_is_not_told_that_its_moves_are_refused(self):
        plugin = self.project.home / "plugin"
        (plugin / ".claude-plugin").mkdir(parents=True)
        (plugin / ".claude-plugin/plugin.json").write_text(json.dumps({"name": "notes"}))
        server = {"command": "agent-notes", "args": ["lsp"], "extensionToLanguage": {".md": "markdown"}}
        (plugin / ".lsp.json").write_text(json.dumps({"notes": server}))
        self.project.run("agent-notes", "new", "item", "Coupons", "--description", "Take them")
        note = str(next(self.project.root.glob("notes/item-*")))
        with Claude(self.project, options=["--plugin-dir", plugin]) as agent:
            agent.use("Read", file_path=note)
            agent.use("Edit", file_path=note, old_string="Take them", new_string="Take all")
            agent.call("submit_work", name="I001", evidence="Done.")
            for _ in range(20):
                agent.call("wait_for_work", name="I001", timeoutSeconds=1)
                if "waits at the review gate" in agent.context() or "changed_on_disk" in agent.context():
                    break
            self.assertNotIn("changed_on_disk", agent.context())
            self.assertIn("waits at the review gate", agent.context())

    def add_checked_item_and_worktree(self):
        self.add_item()
        self.project.run(
            "agent-notes", "edit", "I001", "--check", "cat coupons.py && grep -q upper coupons.py"
        )
        self.project.commit()
        self.project.run("git", "worktree", "add", "../coupons", "-b", "coupons")

    def check_mend_and_submit(self, agent):
        """Returns what the shell said of the run that passed."""

        def commit(code):
            (agent.folder / "coupons.py").write_text(code)
            self.project.commit(agent.folder)

        def submit():
            return agent.call("submit_work")

        self.assertEqual(agent.call("start_work", name="I001").get("status"), "work")
        commit("parse = str\n")
        refusal = submit()["error"]
        self.assertEqual(refusal["code"], "checks_not_passed")
        self.assertIn("✗", agent.shell(refusal["details"]["run"]))
        self.assertIn("failed on this code", submit()["error"]["message"])
        commit("parse = str.upper\n")
        shown = agent.shell(refusal["details"]["run"])
        self.assertEqual(submit().get("status"), "review", shown)
        [check] = json.loads(self.project.run("agent-notes", "review", "I001", "--json"))["checks"]
        self.assertEqual((check["state"], check["output"].strip()), ("passed", "parse = str.upper"))
        return shown

    def test_claude_is_held_until_its_check_passes(self):
        self.add_checked_item_and_worktree()
        with Claude(self.project, "../coupons") as agent:
            self.assertIn("Recorded in I001", self.check_mend_and_submit(agent))

    def test_codex_runs_the_check_from_a_sandbox_that_cannot_write_the_notes(self):
        self.add_checked_item_and_worktree()
        with Codex(self.project, "../coupons") as agent:
            self.assertIn("cannot be written from here", self.check_mend_and_submit(agent))

    def submit_from_own_worktree(self, agent, item, file):
        """The agent names no worktree, and its server was started in the main one."""
        self.assertEqual(agent.call("start_work", name=item).get("status"), "work")
        folder = (
            self.project.run("git", "worktree", "list", "--porcelain").split("worktree ")[-1].split("\n")[0]
        )
        self.assertNotEqual(folder, str(self.project.root))
        (Path(folder) / file).write_text("parse = str\n")
        self.project.commit(folder)
        self.assertEqual(agent.call("submit_work").get("status"), "review")
        code = json.loads(self.project.run("agent-notes", "review", item, "--json"))["code"]
        self.assertEqual(code["commit"], self.project.run("git", "-C", folder, "rev-parse", "HEAD").strip())
        self.assertEqual([changed["path"] for changed in code["whole"]["files"]], [file])

    def add_item(self):
        self.project.run("agent-notes", "new", "item", "Coupons")
        self.project.commit()

    def test_claude_enters_a_worktree_and_the_review_shows_its_commit(self):
        self.add_item()
        with Claude(self.project) as agent:
            agent.use(agent.find_own_tool("EnterWorktree"), name="coupons")
            self.submit_from_own_worktree(agent, "I001", "coupons.py")

    def test_a_subagent_gets_a_worktree_and_the_review_shows_its_commit(self):
        self.add_item()
        with Claude(self.project) as agent, agent.subagent_in_worktree():
            self.submit_from_own_worktree(agent, "I001", "coupons.py")

    def test_codex_in_a_subfolder_uses_the_same_notes(self):
        (self.project.root / "src").mkdir()
        self.project.run("agent-notes", "new", "item", "Dark theme", "--folder", "notes")
        with Codex(self.project, "src") as agent:
            self.assertIn("Dark theme", str(agent.call("start_work")))

    def test_claude_is_told_what_waits_and_cannot_edit_a_status(self):
        self.project.run("agent-notes", "new", "workflow", "Coupons", "--folder", "notes")
        self.project.run("agent-notes", "advance", "WF001", "awaiting_plan_approval")
        note = next(self.project.root.glob("notes/task-T001-*"))
        before = note.read_text()
        with Claude(self.project) as agent:
            self.assertIn("WF001 Coupons (awaiting_plan_approval)", agent.context())
            agent.use("Read", file_path=str(note))

            def edit(old, new):
                return agent.use("Edit", file_path=str(note), old_string=old, new_string=new)

            self.assertIn("Call advance_agent_state", edit('"status": "todo"', '"status": "done"'))
            self.assertIn("Call advance_agent_state", edit("“status”: “todo”", '"status": "done"'))
            self.assertIn("no longer a note", agent.use("Write", file_path=str(note), content="# Done\n"))
            self.assertEqual(note.read_text(), before)

            edit('"dependsOn": []', '"dependsOn": ["T009"]')
            self.assertIn("T009", note.read_text())
            self.assertEqual(agent.context().count("reports since this edit"), 1)
            edit("## Evidence", "## Evidence\n\nNone yet.")
            self.assertIn("None yet.", note.read_text())
            self.assertEqual(agent.context().count("reports since this edit"), 1)

            agent.use("Write", file_path=str(self.project.root / "coupons.py"), content="parse = str\n")
            self.assertTrue((self.project.root / "coupons.py").exists())
