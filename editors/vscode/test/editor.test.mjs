import assert from "node:assert/strict";
import { eventually } from "./support/wait.mjs";
import { openWindow } from "./support/window.mjs";
import { gone } from "./support/workbench.mjs";

const PLAIN =
  '# Plain\n\nSee [the end](#nowhere).\n\n```json\n{\n  "status": "done",\n  "title": "Not a note"\n}\n```\n';

const { vault, vscode, page, scenario } = await openWindow({
  settings: { "markdown.validate.enabled": true },
  prepare: (vault) => vault.write("plain.md", PLAIN),
});

function colourOf(text) {
  const token = vscode.editor.locator(".view-line span span", { hasText: text }).first();
  return token.evaluate((span) => span.ownerDocument.defaultView.getComputedStyle(span).color);
}

/** Waits for the move to reach the buffer; by then it must be in both files, with nothing left to save. */
async function assertMoved(id, status) {
  await vscode.line(`"status": "${status}"`).waitFor();
  await eventually(() => assert.deepEqual(vault.statuses(id), [status, status]));
  assert.equal(await vscode.dirtyTabs.count(), 0);
  assert.equal(await page.locator('.activitybar [aria-label*="unsaved"]').count(), 0);
}

scenario("a misspelt status gets a diagnostic, and its quick fix mends it", async () => {
  const sound = vault.read("T005");
  vault.replace("T005", '"todo"', '"tood"');
  await vscode.open("T005");
  await vscode.goToLineWith("T005", "tood");
  const squiggle = vscode.editor.locator(".squiggly-error");
  await squiggle.waitFor({ state: "attached" });
  await vscode.quickFix("todo");
  await squiggle.waitFor({ state: "detached" });
  await vscode.command("File: Save All Files");
  await eventually(() => assert.equal(vault.read("T005"), sound));
});

scenario("the config file gets diagnostics as it is typed in", async () => {
  await vscode.open(".agent-notes.yaml");
  await vscode.goToLineWith(".agent-notes.yaml", "queue");
  await page.keyboard.type("x");
  await vscode.editor.locator(".squiggly-error").waitFor({ state: "attached" });
  await vscode.command("File: Revert File");
  await vscode.editor.locator(".squiggly-error").waitFor({ state: "detached" });
});

scenario("the Approve lens writes the note and its mirror, with no save", async () => {
  await vscode.open("WF001");
  await vscode.openAtStatus("T002");
  await vscode.lens("Approve").click();
  await assertMoved("T002", "verified");
  assert.deepEqual([vault.lastEvent("T002").type, vault.lastEvent("T002").actor], ["GateApproved", "user"]);
  await gone(vscode.statusBar.getByText("decision waiting"));
});

scenario("an outside write reaches the open note and the status bar", async () => {
  await vscode.openAtStatus("T003");
  await vscode.lens("Submit for review").waitFor();
  vault.advance("T003", "review");
  await vscode.lens("Approve").waitFor();
  await vscode.statusBar.getByText("1 decision waiting").waitFor();
  await assertMoved("T003", "review");
});

scenario("the Reject lens asks for a reason, and Escape writes nothing", async () => {
  vault.addTaskInReview("T010", "Rejected by lens");
  await vscode.openAtStatus("T010");
  await vscode.lens("Reject").click();
  await vscode.reasonField();
  await page.keyboard.press("Escape");
  await gone(vscode.input);
  await vscode.clickAnew(vscode.lens("Reject"), vscode.input);
  await vscode.giveReason("No test covers the empty state");
  await assertMoved("T010", "blocked");
  const rejections = vault.blocks("T010").filter((block) => block.type === "GateRejected");
  assert.deepEqual(
    rejections.map((event) => event.details.reason),
    ["No test covers the empty state"],
  );
});

scenario("a rejection is refused when the note changes while the reason is typed", async () => {
  vault.addTaskInReview("T011", "Changed meanwhile");
  await vscode.openAtStatus("T011");
  await vscode.lens("Reject").click();
  await vscode.reasonField();
  vault.replace("T011", "## Evidence", "## Evidence\n\nA late result.");
  await vscode.line("A late result.").waitFor();
  const before = [vault.read("T011"), vault.read("WF001")];
  await vscode.giveReason("No evidence");
  await vscode.notification("nothing was written").waitFor();
  assert.deepEqual([vault.read("T011"), vault.read("WF001")], before);
});

scenario("Advance in the palette gives the reason for a move that is held back", async () => {
  await vscode.openAtStatus("T005");
  await vscode.command("Agent Notes: Advance…");
  await vscode.choice(/Mark ready.*T003/).click();
  await vscode.notification(/T003.*task-T005/).waitFor();
  await vscode.command("Agent Notes: Advance…");
  await vscode.choice("Mark stale").click();
  await assertMoved("T005", "stale");
});

scenario("the palette creates a workflow, a task and an item", async () => {
  await vscode.command("Agent Notes: New Workflow…");
  await vscode.answer("Title", "Print styles");
  await vscode.answer("Goal", "Pages print well.");
  await vscode.choice("You review each task").click();
  await vscode.answer("Folder", "search");
  await page.locator(".tab.active", { hasText: "wf-WF002-print-styles.md" }).waitFor();
  assert.equal(vault.metadata("WF002").approvalMode, "review");

  await vscode.command("Agent Notes: Add Task…");
  await vscode.answer("Add Task to WF002", "Hide the header");
  await vscode.choice("T001").click();
  await page.keyboard.press("Enter");
  await page.locator(".tab.active", { hasText: "hide-the-header.md" }).waitFor();
  assert.deepEqual(vault.metadata("WF002").tasks.at(-1).dependsOn, ["T001"]);

  await vscode.command("Agent Notes: New Item…");
  await vscode.answer("Title", "Broken footer");
  await vscode.answer("Folder", "new/bugs");
  await vscode.choice("needs reproduction").click();
  await vscode.choice("medium").click();
  await page.locator(".tab.active", { hasText: "broken-footer.md" }).waitFor();
  assert.match(vault.read("new/bugs/item-I001-broken-footer.md"), /"itemType": "bug"/);
});

scenario("a note's statuses and ids have colours of their own", async () => {
  await vscode.openAtStatus("T004");
  await eventually(async () => {
    const colours = await Promise.all(['"todo"', '"T004"', '"task"'].map(colourOf));
    assert.equal(new Set(colours).size, 3);
  });
});

scenario("plain Markdown is left to the built-in Markdown server", async () => {
  await vscode.command("Agent Notes: Show Inbox");
  await vscode.openAtStatus("T004");
  await vscode.agentPane.waitFor();
  await vscode.open("plain.md");
  await gone(vscode.agentPane);
  await vscode.editor.locator(".squiggly-warning").waitFor({ state: "attached" });
  assert.equal(await vscode.editor.locator(".squiggly-error, .squiggly-info, .codelens-decoration a").count(), 0);
  await eventually(async () => assert.notEqual(await colourOf('"status"'), await colourOf('"done"')));
  assert.equal(await colourOf('"done"'), await colourOf('"Not a note"'));
  assert.equal(vault.read("plain.md"), PLAIN);
});
