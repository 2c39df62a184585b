// A backlog: new items, priorities, the filter, search, the archive and an item's own gate.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import path from "node:path";
import { eventually } from "./support/wait.mjs";
import { openWindow } from "./support/window.mjs";
import { button, gone } from "./support/workbench.mjs";

const { vault, vscode, page, scenario } = await openWindow({
  prepare(files) {
    files.replace("I003", '"queue",', '"queue", "priority": "high", "tags": ["ui", "<b>css</b>"],');
  },
});
const { board } = vscode;
const items = () => readdirSync(path.join(vault.root, "backlog"));
const question = (text) => page.locator(`.quick-input-box input[placeholder^="${text}"]`);

async function beginItem(title, choices) {
  await vscode.command("Agent Notes: New Item…");
  await vscode.answer("Title", title);
  await vscode.answer("Folder", "backlog");
  for (const choice of choices) await vscode.choice(choice).click();
}

function showsCards(...ids) {
  return eventually(async () => assert.deepEqual((await board.locator(".card .id").allInnerTexts()).sort(), ids));
}

scenario("a new item gets what was picked, and Escape at any step writes nothing", async () => {
  const choices = ["needs reproduction, root-cause", "low", "I001 Dark theme"];
  for (const [answered, next] of ["Type", "Priority", "What is it a part of", "What must finish"].entries()) {
    await beginItem("Given up", choices.slice(0, answered));
    await question(next).press("Escape");
    await gone(vscode.input);
  }
  await beginItem("Broken footer", choices);
  await question("What must finish").waitFor();
  await vscode.choice("I003").click();
  await vscode.choice("I004").click();
  await button(page.locator(".quick-input-widget"), "OK").click();
  await vscode.line("List the steps").waitFor();
  await vscode.line("Root cause").waitFor();
  const { itemType, priority, parentId, dependsOn } = vault.metadata("I005");
  assert.deepEqual([itemType, priority, parentId, dependsOn], ["bug", "low", "I001", ["I003", "I004"]]);
  assert.equal(items().length, 5);
});

scenario("priorities are marked, and what cannot start is not ready", async () => {
  await vscode.command("Agent Notes: Show Inbox");
  await vscode.inboxRow("▲ I003").waitFor();
  assert.equal(await vscode.inboxRow(/I004|I005/).count(), 0);
  await vscode.showBoard("Items in backlog");
  await vscode.card("I003").getByLabel("high priority").waitFor();
  await vscode.card("I005").getByLabel("low priority").waitFor();
  await vscode.card("I003").getByText("#<b>css</b>").waitFor();
});

scenario("a filter says what it hides, outlasts a write and a reload, and leaves what waits", async () => {
  await vscode.showBoard("Items in backlog");
  await board.getByLabel("Filter", { exact: true }).pressSequentially("CODE samples");
  await showsCards("I002", "I004");
  await board.getByLabel("Type", { exact: true }).selectOption("feature");
  await showsCards("I004");
  await button(board, "Clear").click();
  await board.getByLabel("Tag", { exact: true }).focus();
  await board.getByLabel("Tag", { exact: true }).selectOption("ui");
  await showsCards("I003");
  vault.run("new", "item", "Wide tables", "--folder", "backlog");
  await board.getByText("5 hidden").waitFor();
  await Promise.all([page.waitForEvent("load"), vscode.command("Developer: Reload Window")]);
  await board.getByText("5 hidden").waitFor();

  await vscode.showBoard("WF001");
  await showsCards("T002");
  await board.getByText("4 hidden").waitFor();
  await board.getByLabel("Filter", { exact: true }).press("Escape");
  await showsCards("T001", "T002", "T003", "T004", "T005");
});

scenario("the board fits a narrow window", async () => {
  await vscode.open("I003");
  await vscode.showBoard("Items in backlog");
  await board.getByLabel("Priority", { exact: true }).selectOption("high");
  await showsCards("I003");
  const size = page.viewportSize();
  await page.setViewportSize({ width: 700, height: 800 });
  try {
    const overflow = (main) => main.scrollWidth - main.clientWidth;
    await eventually(async () => assert.ok((await board.locator("main").boundingBox()).width < 350));
    assert.equal(await board.locator("main").evaluate(overflow), 0);
  } finally {
    await page.setViewportSize(size);
  }
});

scenario("search follows the typing, and opens a hit at its line", async () => {
  await vscode.command("Agent Notes: Search…");
  await question("Words in").pressSequentially("STÍCKY");
  await vscode.choice("Reproduction: Follow any link").waitFor();
  await page.keyboard.type(" .*(");
  await vscode.choice("No note has all of these words.").waitFor();
  await vscode.input.fill("sticky header");
  await page.keyboard.press("Enter");
  await vscode.activeTab("I003").waitFor();
  await vscode.statusBar.getByText("Ln 5, Col 1").waitFor();
});

scenario("an item waits at its own gate, and is rejected and approved in the review", async () => {
  vault.replace(".agent-notes.yaml", "  bug:\n", "  bug:\n    approval: true\n");
  vault.replace("I003", "## Agent Metadata", "## Root cause\n\nNo scroll margin.\n\n## Agent Metadata");
  vault.advance("I003", "start", "start");
  await vscode.command("Agent Notes: Show Inbox");
  await vscode.inboxRow(/I003.*review gate/).click();
  await button(vscode.review, "Reject").click();
  await vscode.giveReason("Still covered.");
  await eventually(() => assert.equal(vault.metadata("I003").role, "work"));
  vault.advance("I003", "start");
  await vscode.tidy();
  await vscode.openAtStatus("I003");
  await vscode.lens("Approve").waitFor();
  await vscode.showBoard("Items in backlog");
  await vscode.card("I003", "Waiting for you").getByText("Resubmitted after").waitFor();
  await vscode.tidy();
  await vscode.inboxRow(/I003.*review gate/).click();
  await vscode.review.getByText("No scroll margin.").waitFor();
  await vscode.review.locator('[aria-label="Approve"][aria-disabled="false"]').click();
  await eventually(() => assert.equal(vault.metadata("I003").role, "terminal"));
});

scenario("a finished item is archived and brought back, from the board and from the palette", async () => {
  const isArchived = (expected) => eventually(() => assert.equal(vault.metadata("I006").archived ?? false, expected));
  vault.advance("I006", "cancel");
  await vscode.showBoard("Items in backlog");
  await button(vscode.card("I006"), "Archive").dblclick();
  await gone(vscode.card("I006"));
  assert.equal(await button(vscode.card("I001"), "Archive").count(), 0);
  assert.equal(vault.metadata("I003").archived, undefined);
  await board.getByLabel("Archived").check();
  await button(vscode.card("I006"), "Unarchive").click();
  await isArchived(false);

  await vscode.command("Agent Notes: Archive…");
  await vscode.choice("I006").click();
  await isArchived(true);
  await vscode.command("Agent Notes: Unarchive…");
  await vscode.choice("I006").click();
  await isArchived(false);
});

scenario("Edit keeps a dependency on an archived item, and an archived workflow has its board", async () => {
  vault.run("new", "item", "Follows", "--folder", "backlog", "--id", "I020", "--depends-on", "I006");
  vault.run("archive", vault.path("I006"));
  await vscode.open("I020");
  await vscode.command("Agent Notes: Edit…");
  await vscode.choice("Dependencies").click();
  await vscode.choice("not on the board").waitFor();
  await vscode.choice("I001").click();
  await button(page.locator(".quick-input-widget"), "OK").click();
  await eventually(() => assert.deepEqual(vault.metadata("I020").dependsOn.sort(), ["I001", "I006"]));

  vault.addWorkflow("WF009", "Long gone");
  vault.advance("WF009", "cancelled");
  vault.run("archive", vault.path("WF009"));
  await vscode.open("WF009");
  await vscode.command("Agent Notes: Show Board");
  await board.getByRole("heading", { name: "Long gone" }).waitFor();
});
