// The code under review, in VS Code's own diff editor.

import assert from "node:assert/strict";
import { openWindow } from "./support/window.mjs";
import { button, gone } from "./support/workbench.mjs";

const { vault, vscode, page, scenario } = await openWindow({
  prepare(vault) {
    vault.addTask("T010", "Rank by title", "WF001", "ready", "claimed");
    vault.git("init", "-b", "main");
    vault.commit({ "src/rank.js": "export const boost = 1;\n", "src/old.js": "export const unused = true;\n" });
    vault.git("switch", "-c", "ranking");
    vault.advance("T010", "running");
    vault.git("rm", "src/old.js");
    vault.commit({ "src/rank.js": "export const boost = 5;\n", "src/logo.png": "\0picture" });
    vault.advance("T010", "review");
  },
});
const { review } = vscode;
const code = review.getByRole("region", { name: "Code" });
const diffs = page.locator(".multiDiffEditor");

async function openReview() {
  await vscode.command("Agent Notes: Show Inbox");
  await vscode.inboxRow("T010").click();
  await code.getByRole("heading").click();
}

function line(scope, text) {
  return scope.locator(".view-line", { hasText: text }).first().waitFor();
}

async function remarkOnLine(text) {
  await openReview();
  await button(code, "src/rank.js").click();
  await page.locator(".modified .view-line", { hasText: "boost = 5" }).click();
  await vscode.command("Comments: Add Comment on Current Selection");
  await page.locator(".comment-form .monaco-editor.focused").waitFor();
  await page.keyboard.type(text);
  await page.keyboard.press("Control+Enter");
  await page.locator(".review-comment", { hasText: text }).waitFor();
  await page.locator(".tab", { hasText: "Agent Review" }).click();
}

scenario("a key opens the whole task, with added, deleted and binary files and no notes", async () => {
  await openReview();
  await code.getByText("3 files, +1 -2").waitFor();
  await page.keyboard.press("d");
  await page.locator(".tab.active", { hasText: "T010: whole task" }).waitFor();
  for (const text of ["boost = 1", "boost = 5", "unused = true", "Binary file: 8 bytes"]) await line(diffs, text);
  assert.equal(await diffs.getByText("task-T010").count(), 0);
});

scenario("a click on a name opens that file alone", async () => {
  await openReview();
  await button(code, "src/rank.js").click();
  await line(page.locator(".monaco-diff-editor"), "boost = 5");
  await page.locator(".tab.active", { hasText: "src/rank.js" }).waitFor();
  assert.equal(await diffs.count(), 0);
});

scenario("a picture opens as its one line of text", async () => {
  await openReview();
  await button(code, "src/logo.png").click();
  await line(page.locator(".monaco-diff-editor"), "Binary file: 8 bytes");
  assert.deepEqual(await vscode.notifications(), []);
});

scenario("a remark on a line shows in the review, and can be taken away there", async () => {
  await remarkOnLine("Not this one");
  await code.getByText("src/rank.js:1: Not this one").waitFor();
  await button(code, "Remove").click();
  await gone(code.getByText("Not this one"));
});

scenario("after a rejection, a button opens only what changed since", async () => {
  await remarkOnLine("Why five?");
  await review.locator('[aria-keyshortcuts="r"][aria-disabled="false"]').click();
  await vscode.giveReason("Test it");
  await review.getByRole("heading", { level: 1, name: "T002" }).waitFor();
  assert.deepEqual(vault.lastEvent("T010").details.remarks, [{ path: "src/rank.js", line: 1, text: "Why five?" }]);
  vault.advance("T010", "running");
  vault.commit({ "src/rank.test.js": "check(boost);\n" });
  vault.advance("T010", "review");
  vault.commit({ "src/late.js": "" });
  await openReview();
  await code.getByText("has moved on by 1 commit").waitFor();
  await button(code, "Diff since your rejection").click();
  await line(diffs, "check(boost)");
  await page.locator(".tab.active", { hasText: /since your rejection.*\(1 file\)/ }).waitFor();
});

scenario("a commit that comes while you read holds the decision", async () => {
  await openReview();
  await vscode.decisionButton().waitFor();
  vault.write("src/later.js", "");
  vault.git("add", "src/later.js");
  vault.git("commit", "-m", "Later");
  await review.getByText("Its branch has changed while you were reading").waitFor();
  await page.keyboard.press("Control+Enter");
  await page.keyboard.press("s");
  await code.getByText("has moved on by 2 commits").waitFor();
  assert.equal(vault.metadata("T010").status, "review");
});

scenario("approved work is listed until it is merged, and later code waits by itself", async () => {
  await openReview();
  await vscode.decisionButton().click();
  await vscode.inboxRow("Approved, not merged").waitFor();
  await vscode.inboxRow("change gate").first().click();
  await review.getByText("Since the approval, its branch has new code.").waitFor();
  await code.getByText("2 files, +0 -0, without the approved T010").waitFor();
  await vscode.decisionButton().click();
  await gone(vscode.inboxRow("change gate"));
  vault.commit({});
  vault.run("check", "--base", "main", "--code");
  vault.git("branch", "--force", "main", "ranking");
  await gone(vscode.inboxRow("Approved, not merged"));
});
