"""Claude Code and Codex do a whole piece of work, with no set-up but `agent-notes init`."""

import json
import socket
import tempfile
import unittest
from pathlib import Path

from agents import Claude, Codex
from project import Project

TASK = {"id": "T001", "title": "Parse coupons", "acceptance_criteria": "- Takes lower case"}
PLAN = {
    "folder": "coupons",
    "workflow_id": "WF001",
    "title": "Coupons",
    "goal": "Take coupons",
    "tasks": [TASK],
}


class Clients(unittest.TestCase):
    def setUp(self):
        self.assertEqual(
            [name for _, name in socket.if_nameindex()], ["lo"], "Start this with tests/clients/run."
        )
        # Codex's sandbox may write all of /tmp, which is not where people keep their projects.
        self.project = Project(
            self.enterContext(tempfile.TemporaryDirectory(prefix="clients-", dir="/var/tmp"))
        )

    def advance(self, agent, name, *statuses):
        for status in statuses:
            reply = agent.call("advance_agent_state", name=name, to=status)
            self.assertEqual(reply.get("status"), status, reply)

    def wait_for(self, agent, name, *decision):
        agent.begin("wait_for_work", name=name, timeoutSeconds=600)
        self.project.decide(*decision)
        reply = agent.reply()
        self.assertEqual(reply.get("reason"), "decision", reply)
        return reply

    def work(self, agent, code):
        claimed = agent.call("claim_item", requestId=code)
        self.assertEqual((claimed.get("id"), claimed.get("status")), ("T001", "claimed"), claimed)
        self.advance(agent, "T001", "running")
        (self.project.root / "coupons.py").write_text(code)
        self.project.commit()
        self.assertNotIn("error", agent.call("upsert_note", itemId="T001", key="evidence", body=f"`{code}`"))
        self.advance(agent, "T001", "review")

    def plan_rework_and_finish(self, agent):
        self.assertIn("They are notes in `notes/`", agent.context())
        self.assertNotIn("error", agent.call("create_agent_workflow", **PLAN))
        self.advance(agent, "WF001", "awaiting_plan_approval")
        self.assertEqual(
            agent.call("approve_agent_gate", name="WF001")["error"]["code"], "user_approval_required"
        )
        self.assertEqual(agent.call("wait_for_work", name="WF001", timeoutSeconds=1)["reason"], "timeout")
        self.assertEqual(self.wait_for(agent, "WF001", "approve", "WF001")["status"], "ready")
        self.advance(agent, "WF001", "running")

        self.work(agent, "parse = str")
        rejected = self.wait_for(agent, "T001", "reject", "T001", "--reason", "Lower case fails")
        self.assertEqual(rejected["rejection"]["reason"], "Lower case fails")
        self.assertIn("Lower case fails", str(agent.call("get_next_item")))
        self.work(agent, "parse = str.upper")
        self.assertEqual(self.wait_for(agent, "T001", "approve", "T001")["status"], "verified")
        self.advance(agent, "T001", "done")

        self.advance(agent, "WF001", "awaiting_review")
        # The review's approval leads straight to the next gate, that of the release.
        self.project.decide("approve", "WF001")
        self.assertEqual(self.wait_for(agent, "WF001", "approve", "WF001")["status"], "done")
        self.assertIn("0 errors, 0 warnings", self.project.run("agent-notes", "check", "--base", "HEAD"))

    def test_claude_plans_waits_reworks_and_finishes(self):
        with Claude(self.project) as agent:
            self.plan_rework_and_finish(agent)

    def test_codex_plans_waits_reworks_and_finishes(self):
        with Codex(self.project) as agent:
            self.plan_rework_and_finish(agent)

    def add_checked_item_and_worktree(self):
        self.add_item_with_review()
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
            return agent.call("advance_item", itemId="I001", trigger="start")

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
        self.assertEqual(agent.call("advance_item", itemId=item, trigger="start").get("status"), "work")
        folder = (
            self.project.run("git", "worktree", "list", "--porcelain").split("worktree ")[-1].split("\n")[0]
        )
        self.assertNotEqual(folder, str(self.project.root))
        (Path(folder) / file).write_text("parse = str\n")
        self.project.commit(folder)
        self.assertEqual(agent.call("advance_item", itemId=item, trigger="start").get("status"), "review")
        code = json.loads(self.project.run("agent-notes", "review", item, "--json"))["code"]
        self.assertEqual(code["commit"], self.project.run("git", "-C", folder, "rev-parse", "HEAD").strip())
        self.assertEqual([changed["path"] for changed in code["whole"]["files"]], [file])

    def add_item_with_review(self):
        with (self.project.root / ".agent-notes.yaml").open("a") as config:
            config.write("work_item_schemas:\n  fix:\n    approval: true\n    notes: []\n")
        self.project.run("agent-notes", "new", "item", "Coupons", "--type", "fix")
        self.project.commit()

    def test_claude_enters_a_worktree_and_the_review_shows_its_commit(self):
        self.add_item_with_review()
        with Claude(self.project) as agent:
            agent.use(agent.find_own_tool("EnterWorktree"), name="coupons")
            self.submit_from_own_worktree(agent, "I001", "coupons.py")

    def test_a_subagent_gets_a_worktree_and_the_review_shows_its_commit(self):
        self.add_item_with_review()
        with Claude(self.project) as agent, agent.subagent_in_worktree():
            self.submit_from_own_worktree(agent, "I001", "coupons.py")

    def test_codex_in_a_subfolder_uses_the_same_notes(self):
        (self.project.root / "src").mkdir()
        self.project.run("agent-notes", "new", "item", "Dark theme", "--folder", "notes")
        with Codex(self.project, "src") as agent:
            self.assertIn("Dark theme", str(agent.call("get_next_item")))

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
