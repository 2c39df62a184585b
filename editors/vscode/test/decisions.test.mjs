// No decision by accident, no reason lost, and what waits in plain sight.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import path from "node:path";
import { eventually } from "./support/wait.mjs";
import { openWindow } from "./support/window.mjs";
import { button, gone } from "./support/workbench.mjs";

const FORMS = [
  { form: "markdown", workflow: "WF002", task: (number) => `T2${number}` },
  { form: "html", workflow: "WF003", task: (number) => `T3${number}` },
];

const { vault, vscode, page, scenario } = await openWindow({
  settings: { "editor.fontSize": 10 },
  prepare: (vault) => FORMS.forEach(({ form, workflow }) => vault.addWorkflow(workflow, `Kept in ${form}`, form)),
});

function hasStatus(id, status) {
  return eventually(() => assert.equal(vault.metadata(id).status, status));
}

/** The second click comes as soon as `changed` resolves, which is when it would do harm. */
async function doubleClick(target, changed) {
  await target.click();
  await changed();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
}

async function rejectFromPalette(id) {
  await vscode.command("Agent Notes: Reject…");
  await vscode.choice(new RegExp(`^${id} `)).click();
}

for (const { form, workflow, task } of FORMS) {
  const name = `${workflow} Kept in ${form}`;

  scenario(`${form}: a reason of several lines outlives its field, Escape and a refusal`, async () => {
    const id = task(10);
    vault.addTaskInReview(id, "Reasoned", workflow);
    await vscode.open(workflow);
    await vscode.open(id);
    await vscode.lens("Reject").click();
    await vscode.reasonField();
    await page.keyboard.type("First");
    await page.keyboard.press("Escape");
    await gone(vscode.input);

    await vscode.showBoard(name);
    await button(vscode.card(id), "Reject").click();
    await page.keyboard.type("\nSecond\n");
    vault.replace(id, "Reasoned", "Rewritten");
    await vscode.card(id).getByText("Rewritten").waitFor();
    await vscode.giveReason("Third");
    await vscode.notification("nothing was written").waitFor();
    await vscode.tidy();
    await vscode.command("Agent Notes: Show Inbox");

    await rejectFromPalette(id);
    await vscode.giveReason("");
    await hasStatus(id, "blocked");
    assert.equal(vault.lastEvent(id).details.reason, "First\nSecond\nThird");

    await vscode.inboxRow(/Rewritten.*blocked · First/).waitFor();
    await vscode.showBoard(name);
    await vscode
      .card(id)
      .getByText(/Rejected: First\s+Second/)
      .waitFor();
    vault.advance(id, "running", "review");
    await vscode
      .card(id)
      .getByText(/Resubmitted after: First/)
      .waitFor();
    await vscode.inboxRow(/Rewritten.*resubmitted/).waitFor();
    await button(vscode.card(id), "Reject").click();
    assert.equal(await (await vscode.reasonField()).inputValue(), "");
    await vscode.giveReason("Again");
    await hasStatus(id, "blocked");
  });

  scenario(`${form}: the palette is about the card or row in focus, not the editor's note`, async () => {
    const [edited, focused] = [task(13), task(14)];
    for (const id of [edited, focused]) vault.addTaskInReview(id, "Meant", workflow);
    await vscode.open(edited);
    await vscode.command("Agent Notes: Show Inbox");
    await vscode.command("Agent Notes: Approve");
    await vscode.choice(focused).waitFor();
    await vscode.input.fill(name);
    await gone(vscode.choice("T002"));
    await vscode.choice(focused).waitFor();
    await vscode.showBoard(name);
    await button(vscode.card(focused), `${focused} Meant`).focus();
    await vscode.command("Agent Notes: Advance…");
    await vscode.prompt(`${name} › ${focused} Meant is review`).waitFor();
    await vscode.command("Agent Notes: Approve");
    await vscode.choice(focused).waitFor();
    await vscode.input.press("Enter");
    await hasStatus(focused, "verified");
    assert.equal(vault.metadata(edited).status, "review");
    vault.run("reject", vault.path(edited), "--reason", "Not now");
  });

  scenario(`${form}: the mirror takes no unsaved value`, async () => {
    const id = task(15);
    vault.addTask(id, "Mirrored", workflow);
    const mirrored = () => vault.metadata(workflow).tasks.at(-1).dependsOn;
    await vscode.open(id);
    await vscode.goToLineWith(id, /(?<="dependsOn": \[)/);
    await page.keyboard.insertText('"T001"');
    await vscode.editor.locator(".squiggly-warning").first().waitFor({ state: "attached" });
    await vscode.command("Quick Fix...");
    const actions = page.locator(".action-widget").first();
    await actions.getByText("Block").waitFor();
    assert.doesNotMatch(await actions.innerText(), /Update the mirror/);
    assert.deepEqual(mirrored(), []);
    await vscode.save();
    await eventually(() => assert.deepEqual(mirrored(), ["T001"]));
  });

  scenario(`${form}: a double click passes one gate, and cancelling or finishing early is asked about`, async () => {
    vault.advance(workflow, "awaiting_review");
    await vscode.showBoard(name);
    const banner = vscode.board.getByRole("region", { name: "Workflow", exact: true });
    await banner.getByText("The review gate waits").waitFor();
    await doubleClick(button(banner, "Approve"), () => banner.getByText("The release gate waits").waitFor());
    await vscode.tidy();
    await vscode.openAtStatus(workflow);
    assert.equal(await vscode.dialog.count(), 0);
    await vscode.clickAnew(vscode.lens("Approve"), vscode.dialog.getByText(`Finish ${name}, although`));
    await button(vscode.dialog, "No").click();

    await vscode.command("Agent Notes: Advance…");
    await vscode.choice("Cancel the workflow").click();
    await vscode.dialog.getByText(`Cancel ${name}?`).waitFor();
    assert.equal(vault.metadata(workflow).status, "awaiting_output_approval");
    await button(vscode.dialog, "Yes").click();
    await hasStatus(workflow, "cancelled");
  });
}

scenario("a double click on a lens makes one move", async () => {
  vault.addTask("T020", "Clicked twice", "WF001");
  await vscode.open("T020");
  await vscode.lens("Mark ready").dblclick({ delay: 100 });
  await vscode.lens("Claim").waitFor();
  await vscode.command("Agent Notes: Advance…");
  await vscode.prompt("Clicked twice is ready").waitFor();
  assert.equal(await vscode.notification(/./).count(), 0);
});

scenario("the inbox groups its rows under their workflow or folder", async () => {
  await vscode.command("Agent Notes: Show Inbox");
  await eventually(async () => {
    const rows = await vscode.inboxRow(/./).locator(".label-name").allInnerTexts();
    assert.deepEqual(rows.slice(0, 3), ["Waiting for you", "WF001 Offline search", "T002 Search box"]);
  });
});

scenario("a claim shows as expired when its time comes, with no write", async () => {
  await vscode.open("T003");
  await vscode.command("Agent Notes: Show Board");
  await vscode.card("T003").waitFor();
  const expiry = new Date(Date.now() + 3000).toISOString();
  vault.replace("T003", '"owner"', `"claimExpiresAt": "${expiry}",\n  "owner"`);
  const written = vault.read("T003");
  await vscode.card("T003").getByText("claim expired").waitFor();
  assert.equal(vault.read("T003"), written);
});

scenario("a deleted workflow stays gone after a restart, though its tab is open", async () => {
  vault.addWorkflow("WF004", "Short lived");
  await vscode.open("WF004");
  await vscode.command("Agent Notes: Show Board");
  await vscode.board.getByRole("heading", { name: "Short lived" }).waitFor();
  rmSync(path.dirname(vault.path("WF004")), { recursive: true });
  await vscode.card("T002").waitFor();
  await Promise.all([page.waitForEvent("load"), vscode.command("Developer: Reload Window")]);
  await vscode.card("T002").waitFor();
  assert.equal(await vscode.board.locator("option", { hasText: "WF004" }).count(), 0);
});

scenario("ordinary Markdown named like a task gets no completion", async () => {
  vault.write("task-list.md", "# Chores\n\n");
  await vscode.open("task-list.md");
  await vscode.editor.click();
  await vscode.statusBar.getByText("Ln 3").waitFor();
  await page.keyboard.press("Control+Space");
  // Until every provider has answered, the widget holds a message instead of a list.
  const offered = page.locator(".suggest-widget.visible:not(.message)");
  await offered.waitFor();
  assert.doesNotMatch(await offered.innerText(), /agent|metadata/i);
});

scenario("what waits needs no scrolling, beside an editor and in a window of 700 px", async () => {
  await vscode.open("T004");
  await vscode.command("Agent Notes: Show Board");
  const isInSight = (element) => {
    const { innerWidth, innerHeight } = element.ownerDocument.defaultView;
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
  };
  for (const width of [1600, 700]) {
    await page.setViewportSize({ width, height: 800 });
    await eventually(async () => {
      assert.ok(await vscode.board.locator("body").evaluate((body, most) => body.clientWidth < most, width / 2));
      assert.ok(await button(vscode.card("T002"), "Approve").evaluate(isInSight));
    });
  }
});
