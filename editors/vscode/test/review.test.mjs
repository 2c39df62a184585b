// The review: deciding on content, without opening a note.

import assert from "node:assert/strict";
import { eventually } from "./support/wait.mjs";
import { openWindow } from "./support/window.mjs";
import { button, gone } from "./support/workbench.mjs";

const { codeServer, vault, vscode, page, scenario } = await openWindow();
const { review } = vscode;

function heading(text) {
  return review.getByRole("heading", { level: 1, name: text });
}

async function openFromInbox(row) {
  await vscode.command("Agent Notes: Show Inbox");
  await vscode.inboxRow(row).click();
  await review.locator("article").click({ position: { x: 2, y: 2 } });
}

/** Presses the key of a button, once that takes it. */
async function press(key) {
  await review.locator(`[aria-keyshortcuts="${key}"][aria-disabled="false"]`).waitFor();
  await page.keyboard.press(key);
}

async function approve() {
  await vscode.decisionButton().waitFor();
  await page.keyboard.press("Control+Enter");
}

function hasStatus(id, status) {
  return eventually(() => assert.equal(vault.metadata(id).status, status));
}

scenario("criteria stand beside the evidence, and a write while reading must be looked at first", async () => {
  await openFromInbox("T002");
  const criteria = await review.getByRole("region", { name: "Acceptance criteria" }).boundingBox();
  const evidence = await review.getByRole("region", { name: "Evidence" }).boundingBox();
  assert.ok(criteria.y === evidence.y && criteria.x < evidence.x);
  vault.replace("T002", "Median 11 ms", "Median 90 ms");
  await review.getByText("changed while you were reading").waitFor();
  await page.keyboard.press("Control+Enter");
  await review.getByText("Median 11 ms").waitFor();
  await press("s");
  await review.getByText("Median 90 ms").waitFor();
  assert.equal(vault.metadata("T002").status, "review");
  await approve();
  await review.getByText("Nothing waits for you.").waitFor();
  await vscode.decisionButton("Undo").waitFor();
  await page.keyboard.press("Control+u");
  await hasStatus("T002", "review");
  await heading("T002").waitFor();
  await approve();
  await hasStatus("T002", "verified");
});

for (const [form, workflow, prefix] of [
  ["markdown", "WF002", "T20"],
  ["html", "WF003", "T30"],
]) {
  const task = `${prefix}1`;
  scenario(`${form}: a plan is rejected with remarks, revised, approved, edited and put back`, async () => {
    await vault.submitPlan(workflow, prefix, form);
    await openFromInbox(/Import contacts.*plan gate/);
    assert.equal(await review.locator(".graph path").count(), 5);
    await button(review, "Remark on Reads 10,000 rows in a minute").click();
    await page.keyboard.type("Far too slow, and no error report");
    await page.keyboard.press("Escape");
    await press("r");
    await vscode.giveReason("Nearly");
    await hasStatus(workflow, "blocked");
    const { rejection } = await vault.call("get_context", { name: workflow });
    const remark = { task, criterion: "Reads 10,000 rows in a minute", text: "Far too slow, and no error report" };
    assert.deepEqual([rejection.reason, rejection.remarks], ["Nearly", [remark]]);

    const criteria = "- [ ] Keeps every column\n- [ ] Reads 10,000 rows in a second";
    const update = [{ id: task, acceptance_criteria: criteria }];
    await vault.call("revise_plan", { name: workflow, update, add: [{ id: `${prefix}5`, title: "Report errors" }] });
    vault.advance(workflow, "draft", "awaiting_plan_approval");
    await review
      .getByRole("region", { name: `${prefix}5 Report errors` })
      .getByText("added")
      .waitFor();
    assert.deepEqual(await review.locator(".task :is(del, ins)").allInnerTexts(), ["minute", "second"]);
    assert.deepEqual(await review.getByLabel("What changed").locator("p").allInnerTexts(), [
      `${task} Read the sheet: acceptance criteria changed`,
      `${prefix}5 Report errors: added`,
    ]);
    await review.getByLabel("Your last rejection").getByText("Far too slow").waitFor();
    assert.equal(await review.locator("textarea").count(), 0);
    await approve();
    await hasStatus(workflow, "ready");

    await vscode.typeIn(task, "every column", "nearly ");
    await vscode.editor.locator(".squiggly-warning").first().waitFor({ state: "attached" });
    await vscode.save();
    await openFromInbox(new RegExp(`${task}.*change gate`));
    await review.locator(".part ins", { hasText: "nearly" }).waitFor();
    await press("r");
    await vscode.giveReason("");
    await review.getByText("Nothing waits for you.").waitFor();
    assert.doesNotMatch(vault.read(task), /nearly/);
    vault.run("check", "--deny-warnings");
  });
}

scenario("a queue is worked through by keyboard, and a double press decides once", async () => {
  const ids = ["T011", "T012", "T013"];
  for (const id of ids) vault.addTaskInReview(id, "Queued");
  await vscode.statusBar.getByText("3 decisions waiting").waitFor();
  await vscode.inboxRow(/T013.*review gate/).waitFor();
  await openFromInbox(/T011.*review gate/);
  await review.getByText("1 of 3 waiting").waitFor();
  await press("n");
  await heading("T012").waitFor();
  await approve();
  await page.keyboard.press("Control+Enter");
  await heading("T013").waitFor();
  await press("r");
  await vscode.giveReason("Later");
  await heading("T011").waitFor();
  await approve();
  await review.getByText("Nothing waits for you.").waitFor();
  assert.deepEqual(
    ids.map((id) => vault.metadata(id).status),
    ["verified", "verified", "blocked"],
  );
  assert.equal(await page.locator(".tab").count(), 1);
});

scenario("a new decision raises a notification, and a run shows its recorded command as text", async () => {
  codeServer.writeSettings({ "agentNotes.notifyOfDecisions": true });
  const command = "make deploy <img src=x>";
  await vault.call("add_agent_run", { name: "WF001", title: "Run the tests", command: "make test" });
  vault.replace("R001", '"make test"', JSON.stringify(command));
  await vscode.showBoard("WF001");
  await vscode.card("R001").getByText(command).waitFor();
  await vscode.tidy();
  vault.advance("R001", "needs_approval");
  await button(vscode.notification("R001 Run the tests waits at its action gate"), "Review").click();
  await review.getByRole("region", { name: "Command" }).getByText(command).waitFor();
  assert.doesNotMatch(await review.locator("article").innerText(), /make test/);
  await button(review, "Approve").click();
  await hasStatus("R001", "running");
  codeServer.writeSettings({});
});

scenario("an old approval is confirmed, and the user's own edit and drop need no other", async () => {
  await vscode.open("WF001");
  await vscode.command("Agent Notes: Review");
  await button(review, "Confirm").click();
  await gone(button(review, "Confirm"));
  await vscode.tidy();

  await vscode.open("T004");
  await vscode.command("Agent Notes: Edit…");
  await vscode.choice("Title").click();
  await vscode.answer("Title (Press", "Mark matches");
  await vscode.line("T004 Mark matches").waitFor();
  await vscode.open("T005");
  await vscode.command("Agent Notes: Drop…");
  await vscode.giveReason("Out of scope");
  await eventually(() => assert.equal(vault.metadata("T005").dropped, true));
  assert.deepEqual(JSON.parse(vault.run("inbox", "--json")).waiting, []);
});
