// An agent's questions, work in progress, closing a workflow, and the folded log.

import assert from "node:assert/strict";
import { eventually } from "./support/wait.mjs";
import { openWindow } from "./support/window.mjs";
import { button, gone } from "./support/workbench.mjs";

const { vault, vscode, page, scenario } = await openWindow({
  settings: { "editor.fontSize": 10 },
  prepare: (vault) => vault.addTask("T010", "Round totals", "WF001", "ready", "claimed", "running"),
});
const { review } = vscode;

const ask = (question, ...options) => vault.call("ask_user", { name: "T010", question, options });
const isAnswered = (answer) =>
  eventually(() => {
    const { actor, details } = vault.lastEvent("T010");
    assert.deepEqual([actor, details.answer], ["user", answer]);
  });

scenario("a question is answered in the review, by typing at once or by an option", async () => {
  await vscode.command("Agent Notes: Show Inbox");
  await vscode.inboxRow(/T010.*cli · since/).waitFor();
  await ask("Round <b>up</b>?", "Up", "Down");
  await vscode.inboxRow(/T010.*question · Round <b>up/).click();
  await review.getByText("Round <b>up</b>?").click();
  await page.keyboard.press("Control+Enter");
  await page.keyboard.type("aas the bank does");
  await page.keyboard.press("Control+Enter");
  await isAnswered("as the bank does");

  await ask("And the tax?", "Per line", "In total");
  await vscode.inboxRow("And the tax?").click();
  await review.getByText("as the bank does").waitFor();
  await review.locator('[aria-label="Per line"][aria-disabled="false"]').click();
  await isAnswered("Per line");
});

scenario("a question is answered on the board, and from a lens under unsaved typing", async () => {
  await ask("Which currency?", "Euro");
  await vscode.showBoard("WF001");
  await vscode.card("T010").locator('[aria-label="Euro"][aria-disabled="false"]').click();
  await isAnswered("Euro");

  await vscode.tidy();
  await ask("Which symbol?", "Before", "After");
  await vscode.typeIn("T010", "Evidence", "Mine ");
  await vscode.lens("Answer…").click();
  await vscode.choice("After").click();
  await isAnswered("After");
  await vscode.save();
  assert.match(vault.read("T010"), /Mine Evidence/);
});

scenario("work that an agent blocked shows why", async () => {
  await vault.call("advance_agent_state", { name: "T010", to: "blocked", summary: "The API is down" });
  await vscode.command("Agent Notes: Show Inbox");
  await vscode.inboxRow(/T010.*blocked · The API is down/).waitFor();
});

for (const form of ["markdown", "html"]) {
  scenario(`${form}: the log is folded when a note opens, and one decision closes its workflow`, async () => {
    const [workflow, task] = [`W${form}`, `T${form}`];
    vault.addWorkflow(workflow, "Small", form);
    await vault.call("revise_plan", { name: workflow, drop: ["T001"] });
    vault.addTaskInReview(task, "Only", workflow);
    await vscode.open(task);
    await vscode.editor.locator(".inline-folded").nth(3).waitFor({ state: "attached" });
    await gone(vscode.line('"nodeId"'));
    await vscode.lens("Approve").click();

    await vscode.command("Agent Notes: Show Inbox");
    await vscode.inboxRow(`${workflow} Smallready to close`).click();
    await gone(button(review, "Reject"));
    await vscode.decisionButton("Close the workflow").click();
    await eventually(() =>
      assert.deepEqual([vault.metadata(workflow).status, ...vault.statuses(task)], Array(3).fill("done")),
    );
  });
}
