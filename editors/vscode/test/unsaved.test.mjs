// Unsaved typing, and someone else's write to the same note.

import assert from "node:assert/strict";
import { eventually } from "./support/wait.mjs";
import { openWindow } from "./support/window.mjs";
import { button, gone } from "./support/workbench.mjs";

const FORMS = [
  { form: "markdown", workflow: "WF002", task: (number) => `T2${number}` },
  { form: "html", workflow: "WF003", task: (number) => `T3${number}` },
];
const SETTINGS = { "files.refactoring.autoSave": false, "editor.fontSize": 10 };
const RUNNING = ["ready", "claimed", "running"];

const { codeServer, vault, vscode, page, scenario } = await openWindow({
  settings: SETTINGS,
  prepare: (vault) => FORMS.forEach(({ form, workflow }) => vault.addWorkflow(workflow, `Kept in ${form}`, form)),
});

function statusLine(status) {
  return vscode.line(new RegExp(`status\\S+\\s\\S+${status}`));
}

async function assertSavesCleanly(id, pattern) {
  await vscode.save();
  await eventually(() => assert.match(vault.read(id), pattern));
  await gone(vscode.dirtyTabs);
  await gone(vscode.notification("Failed to save"));
}

for (const { form, workflow, task } of FORMS) {
  scenario(`${form}: an illegal status offers only fixes, and Approve after Restore needs no save`, async () => {
    const id = task(10);
    vault.addTaskInReview(id, "Typed over", workflow);
    await vscode.open(id);
    await vscode.lens("Approve").waitFor();
    await vscode.goToLineWith(id, "review");
    for (const key of Array(6).fill("Delete")) await page.keyboard.press(key);
    await page.keyboard.insertText("done");
    await vscode.editor.locator(".squiggly-error").first().waitFor({ state: "attached" });
    await gone(vscode.lens(/./));
    await vscode.quickFix("Restore");
    await vscode.lens("Approve").click();
    await statusLine("verified").waitFor();
    await gone(vscode.dirtyTabs);
    assert.deepEqual(vault.statuses(id), ["verified", "verified"]);
  });

  scenario(`${form}: a decision on the board keeps the typing in the note beside it, as a change`, async () => {
    const id = task(11);
    vault.addTaskInReview(id, "Edited first", workflow);
    await vscode.typeIn(id, "Edited first", "Was ");
    await vscode.command("Agent Notes: Show Board");
    await button(vscode.card(id), "Approve").click();
    await vscode.card(id, "verified").waitFor();
    await page.locator(".view-line", { hasText: "verified" }).first().waitFor();
    await assertSavesCleanly(id, /Was Edited first.*GateApproved/s);
    await page.locator(".editor-group-container.active .tab.active", { hasText: "Agent Board" }).waitFor();
    // The card showed the file's title, so the approval does not cover the typed one.
    await vscode.statusBar.getByText("2 decisions waiting").waitFor();
    await vscode.clickAnew(vscode.card(id).getByRole("button", { name: /^Reject/ }), vscode.board.locator(".reason"));
    await vscode.giveReason("Keep the title");
    await vscode.statusBar.getByText("1 decision waiting").waitFor();
  });

  scenario(`${form}: a workflow with typing in a hidden tab is saved after its task is approved`, async () => {
    const id = task(12);
    vault.addTaskInReview(id, "Approved meanwhile", workflow);
    await vscode.typeIn(workflow, "Kept in", "Still ");
    await vscode.open(id);
    await vscode.lens("Approve").click();
    await statusLine("verified").waitFor();
    await assertSavesCleanly(workflow, /Still Kept in/);
    assert.deepEqual(vault.statuses(id), ["verified", "verified"]);
    await vscode.activeTab(id).waitFor();
  });

  scenario(
    `${form}: an agent's submission under typing reaches the views, a save keeps both, and the cursor stays`,
    async () => {
      const id = task(13);
      vault.addTask(id, "Submitted", workflow, ...RUNNING);
      await vscode.command("Agent Notes: Show Inbox");
      await vscode.typeIn(id, "Submitted", "Half ");
      await vscode.statusBar.getByText("1 decision waiting").waitFor();
      vault.advance(id, "review");
      await vscode.statusBar.getByText("2 decisions waiting").waitFor();
      await vscode.inboxRow(new RegExp(`${id}.*review`)).waitFor();
      await vscode.lens("Merge with the file").waitFor();
      await page.keyboard.type("way ");
      await assertSavesCleanly(id, /Half way Submitted/);
      assert.deepEqual(vault.statuses(id), ["review", "review"]);
      vault.run("reject", vault.path(id), "--reason", "Not now");
    },
  );

  scenario(`${form}: a rename is saved one tab at a time, and carries the heading and the file's name`, async () => {
    const [id, renamed] = [task(14), task(15)];
    vault.addTask(id, "Renamed", workflow);
    await vscode.open(id);
    await vscode.lens("Mark ready").waitFor();
    await vscode.goToLineWith(id, new RegExp(`${id}(?="|&quot;)`));
    await page.keyboard.press("F2");
    await page.locator("input.rename-input").fill(renamed);
    await page.keyboard.press("Enter");
    await page.locator(".tab.active", { hasText: `task-${renamed}-renamed.md` }).waitFor();
    await vscode.command("File: Save without Formatting");
    await eventually(() => assert.equal(vault.metadata(renamed).id, renamed));
    await vscode.open(workflow);
    await assertSavesCleanly(renamed, new RegExp(`${renamed} Renamed`));
    const ids = vault.metadata(workflow).tasks.map((entry) => entry.id);
    assert.deepEqual(
      ids.filter((own) => own === id || own === renamed),
      [renamed],
    );
  });

  scenario(`${form}: a conflict waits for one click, and then shows both sides`, async () => {
    const id = task(16);
    vault.addTask(id, "Contested", workflow);
    await vscode.typeIn(id, "Contested", "Mine ");
    vault.replace(id, "Contested", "Theirs");
    await page.keyboard.press("Control+s");
    await button(vscode.notification("conflicts with a change"), "Merge with the file").click();
    await vscode.line("<<<<<<<").waitFor();
    await assertSavesCleanly(id, /<<<<<<<.*Mine Contested.*Theirs.*>>>>>>>/s);
  });

  scenario(`${form}: with auto save, an agent's event that an undo took out is put back`, async () => {
    const id = task(17);
    vault.addTask(id, "Undone", workflow, "ready");
    codeServer.writeSettings({ ...SETTINGS, "files.autoSave": "afterDelay", "files.autoSaveDelay": 100 });
    await vscode.typeIn(id, "Undone", "Soon ");
    await eventually(() => assert.match(vault.read(id), /Soon Undone/));
    await gone(vscode.dirtyTabs);
    vault.advance(id, "claimed");
    await statusLine("claimed").waitFor();
    await page.keyboard.press("Control+z");
    await page.keyboard.type("enough ");
    await eventually(() => assert.match(vault.read(id), /enough /));
    assert.deepEqual(vault.statuses(id), ["claimed", "claimed"]);
    await gone(vscode.editor.locator(".squiggly-error"));
    await gone(vscode.dirtyTabs);
    codeServer.writeSettings(SETTINGS);
  });
}

scenario("typing goes on through an agent's writes, in a note with CRLF", async () => {
  const words = "one two three four five six seven ";
  vault.write("T004", vault.read("T004").replaceAll("\n", "\r\n"));
  await vscode.typeIn("T004", "Highlight matches", "Zero ");
  const typing = page.keyboard.type(words, { delay: 30 });
  vault.advance("T004", "blocked", "todo", "stale");
  await typing;
  await vscode.line(`Zero ${words}`).waitFor();
  await assertSavesCleanly("T004", new RegExp(`Zero ${words}Highlight matches\r\n`));
  assert.deepEqual(
    vault
      .blocks("T004")
      .slice(-3)
      .map((event) => event.status),
    ["blocked", "todo", "stale"],
  );
});

scenario("a write that came while no server ran is merged on a click when one starts", async () => {
  await vscode.typeIn("T003", "Cache for", "Meanwhile ");
  codeServer.writeSettings({ ...SETTINGS, "agentNotes.server.path": "~/no/such/server" });
  await vscode.notification("not a program").waitFor();
  vault.advance("T003", "blocked");
  codeServer.writeSettings(SETTINGS);
  await vscode.editor.locator(".squiggly-warning").first().waitFor({ state: "attached" });
  await vscode.lens("Merge with the file").click();
  await statusLine("blocked").waitFor();
  await assertSavesCleanly("T003", /Meanwhile Cache.*"status": "blocked"/s);
  assert.doesNotMatch(vault.read("T003"), /<<<<<<</);
});

scenario("completion of dependencies leaves out the task itself and those it has", async () => {
  await vscode.open("T005");
  await vscode.lens("Block").waitFor();
  await vscode.goToLineWith("T005", '"T003"');
  await page.keyboard.insertText('"", ');
  for (const key of Array(3).fill("ArrowLeft")) await page.keyboard.press(key);
  await page.keyboard.press("Control+Space");
  const offered = page.locator(".suggest-widget .monaco-list-row .label-name");
  await eventually(async () => assert.deepEqual((await offered.allInnerTexts()).sort(), ["T001", "T002"]));
  await vscode.command("File: Revert File");
  await gone(vscode.dirtyTabs);
});
