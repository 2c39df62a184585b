// Signed approvals, in a window on a linked worktree whose live notes are in the main one.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, renameSync } from "node:fs";
import path from "node:path";
import { eventually } from "./support/wait.mjs";
import { openWindow } from "./support/window.mjs";

let live;
const { vscode, scenario } = await openWindow({
  prepare(vault) {
    const [main, key] = ["main", "key"].map((name) => path.join(vault.root, "..", name));
    execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key]);
    const settings = `worktrees: shared\napprovers:\n  - ${readFileSync(`${key}.pub`, "utf8")}`;
    vault.write(".agent-notes.yaml", vault.read(".agent-notes.yaml") + settings);
    vault.git("init", "-b", "main");
    vault.git("config", "user.signingkey", key);
    vault.commit({});
    renameSync(vault.root, main);
    live = Object.assign(Object.create(Object.getPrototypeOf(vault)), vault, { root: main });
    live.git("worktree", "add", "--detach", vault.root);
  },
});
const { review } = vscode;

scenario("a copy says so, and its lens opens the live note", async () => {
  await vscode.open("T002");
  await vscode.lens("Open the live note").click();
  await vscode.lens("Approve").click();
  await eventually(() => assert.equal(live.metadata("T002").status, "verified"));
  assert.ok(live.lastEvent("T002").details.signature);
});

scenario("the review signs an approval from before", async () => {
  await vscode.command("Agent Notes: Show Inbox");
  await vscode.inboxRow("T001").click();
  await vscode.command("Agent Notes: Review");
  await review.getByText("Its approval is not signed").waitFor();
  await vscode.decisionButton("Sign").click();
  await eventually(() => assert.equal(live.lastEvent("T001").type, "ApprovalConfirmed"));
  assert.ok(live.lastEvent("T001").details.signature);
});
