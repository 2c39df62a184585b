// Someone who types and clicks without waiting for the window, while an agent writes.

import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";
import { eventually } from "./support/wait.mjs";
import { openWindow } from "./support/window.mjs";
import { button, gone } from "./support/workbench.mjs";

const SETTINGS = { "editor.fontSize": 10 };
const AUTO_SAVE = { ...SETTINGS, "files.autoSave": "afterDelay", "files.autoSaveDelay": 300 };
const RUNNING = ["ready", "claimed", "running"];
const HUMAN = { delay: 90 };

const { codeServer, vault, vscode, page, scenario } = await openWindow({ settings: SETTINGS });
const { keyboard } = page;
const { review } = vscode;

const remark = (id) => vault.call("append_agent_event", { name: id, event_type: "Remark", summary: "Meanwhile" });
const statusOf = (id) => vault.metadata(id).status;
const hasStatus = (id, status) => eventually(() => assert.equal(statusOf(id), status));
const heading = (id) => review.getByRole("heading", { level: 1, name: id });

async function withAutoSave(steps) {
  codeServer.writeSettings(AUTO_SAVE);
  try {
    await steps();
  } finally {
    codeServer.writeSettings(SETTINGS);
  }
}

async function openReview(id) {
  await vscode.command("Agent Notes: Show Inbox");
  await page.locator(".sidebar .monaco-list:focus").waitFor();
  await vscode.inboxRow(new RegExp(`${id}.*gate`)).click();
  await heading(id).waitFor();
  await vscode.decisionButton().waitFor();
}

/** Takes tasks out of the inbox, so that the next test starts with the example's one. */
function withdraw(...ids) {
  for (const id of ids.filter((own) => statusOf(own) === "review")) vault.run("reject", vault.path(id));
}

scenario("words that follow an agent's event after a pause land where the cursor was", async () => {
  vault.addTask("T010", "Paused", "WF001", ...RUNNING);
  await vscode.typeIn("T010", "Paused", "Start ");
  const words = ["one ", "two ", "three ", "four "];
  for (const word of words) {
    await remark("T010");
    await pause(650);
    await keyboard.type(word, HUMAN);
  }
  await keyboard.press("Control+s");
  await eventually(() => assert.match(vault.read("T010"), new RegExp(`Start ${words.join("")}Paused`)));
  await gone(vscode.dirtyTabs);
  assert.equal(vault.blocks("T010").filter((block) => block.type === "Remark").length, 4);
  assert.equal(await vscode.notification(/./).count(), 0);
});

scenario("an auto save of a changed note leaves the keys with the file that is being typed in", () =>
  withAutoSave(async () => {
    const sentence = "these words belong in the other file and nowhere else";
    vault.addTask("T011", "Behind", "WF001", ...RUNNING);
    vault.write("other.txt", "");
    await vscode.open("other.txt");
    await keyboard.press("Control+k");
    await keyboard.press("Enter");
    await vscode.typeIn("T011", "Behind", "Left ");
    await Promise.all([keyboard.type("far far far ", HUMAN), remark("T011")]);
    await page.locator(".tab", { hasText: "other.txt" }).click();
    await keyboard.type(sentence, HUMAN);
    await eventually(() => assert.equal(vault.read("other.txt"), sentence));
    assert.match(vault.read("T011"), /Left far far far Behind.*Meanwhile/s);
  }),
);

scenario("a reload that spans the cursor leaves it on its words", async () => {
  vault.addTask("T012", "Spanned", "WF001", ...RUNNING);
  await vault.call("upsert_note", { itemId: "T012", key: "evidence", body: "Measured" });
  await vscode.open("T012");
  await vscode.goToLineWith("T012", "Measured");
  await vault.call("revise_plan", { name: "WF001", update: [{ id: "T012", goal: "A new goal" }] });
  await vscode.line("A new goal").waitFor();
  await keyboard.type("Twice ", HUMAN);
  await vscode.save();
  assert.match(vault.read("T012"), /A new goal.*Twice Measured/s);
});

for (const [id, goal] of [
  ["T051", "Same"],
  ["T052", "Longer"],
]) {
  scenario(`the undo of a reload that spans the cursor leaves it on its words: ${goal}`, async () => {
    const revise = (text) => vault.call("revise_plan", { name: "WF001", update: [{ id, goal: text }] });
    vault.addTask(id, "Spanned", "WF001", ...RUNNING);
    await revise("Goal");
    await vault.call("upsert_note", { itemId: id, key: "evidence", body: "Measured" });
    await vscode.open(id);
    await vscode.goToLineWith(id, "Measured");
    await revise(goal);
    await vscode.line(goal).first().waitFor();
    await pause(500);
    await keyboard.press("Control+z");
    await keyboard.type("Twice over ", { delay: 5 });
    await vscode.line("Twice over Measured").waitFor();
    await vscode.command("File: Revert File");
    await gone(vscode.dirtyTabs);
  });
}

scenario("lines that an agent adds to a hidden tab leave its cursor on its words", async () => {
  vault.addTask("T019", "Hidden", "WF001", ...RUNNING);
  await vault.call("upsert_note", { itemId: "T019", key: "evidence", body: "Measured" });
  await vscode.open("T019");
  await keyboard.press("Control+k");
  await keyboard.press("Enter");
  await vscode.goToLineWith("T019", "Measured");
  await vscode.open("T001");
  await vault.call("revise_plan", { name: "WF001", update: [{ id: "T019", goal: "A new\n\nlong goal" }] });
  await pause(1000);
  // The tab is hidden again before the extension has heard that it was shown.
  await keyboard.press("Control+PageUp");
  await keyboard.press("Control+PageDown");
  await pause(1000);
  await page.locator(".tab", { hasText: "T019" }).click();
  await keyboard.type("Twice ", HUMAN);
  await vscode.save();
  assert.match(vault.read("T019"), /long goal.*Twice Measured/s);
});

scenario("an undo takes back keys that were moved to their line, and leaves them on no other", async () => {
  await vscode.open("T019");
  await keyboard.press("Control+k");
  await keyboard.press("Enter");
  await vscode.goToLineWith("T019", "Measured");
  await vscode.open("T001");
  await vault.call("revise_plan", { name: "WF001", update: [{ id: "T019", goal: "A\n\nstill\n\nlonger goal" }] });
  await pause(1000);
  await codeServer.whileExtensionStalls(async () => {
    await page.locator(".tab", { hasText: "T019" }).click();
    await keyboard.type("QJX", HUMAN);
  });
  await vscode.line("QJXMeasured").waitFor();
  await keyboard.press("Control+z");
  await gone(vscode.line("QJX"));
  await vscode.save();
  assert.doesNotMatch(vault.read("T019"), /QJX/);
});

scenario("keys that stray on the cursor's own line do not keep it from the end of that line", async () => {
  vault.addTask("T119", "Lengthened", "WF001", ...RUNNING);
  await vault.call("upsert_note", { itemId: "T119", key: "evidence", body: "Measured" });
  await vscode.open("T119");
  await keyboard.press("Control+k");
  await keyboard.press("Enter");
  await vscode.goToLineWith("T119", "Measured");
  await keyboard.press("End");
  await vscode.open("T001");
  await vault.call("upsert_note", { itemId: "T119", key: "evidence", body: "Carefully Measured" });
  await pause(1000);
  await codeServer.whileExtensionStalls(async () => {
    await page.locator(".tab", { hasText: "T119" }).click();
    await keyboard.type("QJX", HUMAN);
  });
  await vscode.line("MeasuredQJX").waitFor();
  await keyboard.type("K");
  await vscode.save();
  assert.match(vault.read("T119"), /^Carefully MeasuredQJXK$/m);
});

scenario("an undo of an agent's evidence and submission is an error, and its fix restores both", async () => {
  vault.addTask("T013", "Undone", "WF001", ...RUNNING);
  await vscode.open("T013");
  await vault.call("upsert_note", { itemId: "T013", key: "evidence", body: "All 12 pass" });
  vault.advance("T013", "review");
  const written = vault.read("T013");
  await vscode.lens("Approve").waitFor();
  for (let presses = 0; presses < 3; presses++) await keyboard.press("Control+z");
  await gone(vscode.line("All 12 pass"));
  await vscode.editor.locator(".squiggly-error").first().waitFor({ state: "attached" });
  await vscode.quickFix("Put the events back");
  await vscode.line("All 12 pass").waitFor();
  await gone(vscode.dirtyTabs);
  assert.equal(vault.read("T013"), written);
  withdraw("T013");
});

scenario("an undo of a revision is an error, and the first undo after a merge keeps the typing", async () => {
  vault.addTask("T014", "Revised", "WF001", ...RUNNING);
  await vscode.typeIn("T014", "Revised", "Mine ");
  await vault.call("revise_plan", { name: "WF001", update: [{ id: "T014", acceptance_criteria: "- Theirs" }] });
  await vscode.lens("Merge with the file").click();
  await vscode.line("- Theirs").waitFor();
  await keyboard.press("Control+z");
  await gone(vscode.line("- Theirs"));
  await vscode.editor.locator(".squiggly-error").first().waitFor({ state: "attached" });
  assert.ok(await vscode.line("Mine Revised").isVisible());
  await keyboard.press("Control+s");
  await gone(vscode.dirtyTabs);
  assert.match(vault.read("T014"), /Mine Revised.*- Theirs/s);
});

scenario("typing outlives a reload of the window, and merges with an event without a conflict", async () => {
  vault.addTask("T015", "Reloaded", "WF001", ...RUNNING);
  await vscode.typeIn("T015", "Reloaded", "Kept ");
  await remark("T015");
  // VS Code backs unsaved text up a second after the typing.
  await pause(2500);
  await Promise.all([page.waitForEvent("load"), vscode.command("Developer: Reload Window")]);
  await vscode.lens("Merge with the file").waitFor();
  await vscode.save();
  assert.match(vault.read("T015"), /Kept Reloaded.*Meanwhile/s);
  assert.doesNotMatch(vault.read("T015"), /<<<<<<</);
});

scenario("conflict markers in prose are an error, and leave nothing to approve", async () => {
  vault.addTaskInReview("T016", "Conflicted");
  const sound = vault.read("T016");
  await vscode.open("T016");
  await vscode.lens("Approve").waitFor();
  vault.replace("T016", "## Evidence", "<<<<<<< ours\nMine\n=======\nTheirs\n>>>>>>> theirs\n\n## Evidence");
  await gone(vscode.lens("Approve"));
  assert.throws(() => vault.run("check"), { stdout: /merge_conflict/ });
  vault.write("T016", sound);
  withdraw("T016");
});

scenario("a lens that is clicked right after typing approves the text on screen", async () => {
  vault.addTaskInReview("T017", "Clicked");
  await vscode.open("T017");
  await vscode.goToLineWith("T017", "Clicked");
  const { x, y } = await vscode.lens("Approve").boundingBox();
  await keyboard.type("Soon ", HUMAN);
  await page.mouse.click(x + 10, y + 5);
  await hasStatus("T017", "verified");
  assert.equal(vault.lastEvent("T017").details.covers[0].texts.title, "Soon Clicked");
  await gone(vscode.dirtyTabs);
});

scenario("a reason that follows a click on the Reject lens at once is whole, and not in the note", async () => {
  vault.addTaskInReview("T018", "Hasty");
  await vscode.open("T018");
  await vscode.lens("Reject").click();
  await keyboard.type("add a unit test", HUMAN);
  await keyboard.press("Enter");
  await hasStatus("T018", "blocked");
  assert.equal(vault.lastEvent("T018").details.reason, "add a unit test");
  await gone(vscode.dirtyTabs);
  assert.match(vault.read("T018"), /^# T018 Hasty\n/);
});

scenario("no typing in the review approves or undoes, and a reason is whole from its first letter", async () => {
  const ids = ["T020", "T021", "T022", "T023"];
  for (const id of ids) vault.addTaskInReview(id, "Queued");
  vault.replace("T021", "## Acceptance Criteria", "## Acceptance Criteria\n\n- Is quick");
  await openReview("T020");
  await vscode.decisionButton().click();
  await heading("T021").waitFor();
  await vscode.decisionButton().waitFor();
  await keyboard.type(" a unit test, proper\n", HUMAN);
  await keyboard.press("Control+Enter");

  await button(review, "Remark on Is quick").click();
  await keyboard.type("How quick?\nAlso on phones");
  await keyboard.press("Escape");
  await keyboard.type("radd a unit test\nuse the helper");
  await keyboard.press("Control+Enter");
  await keyboard.press("Control+Enter");
  await heading("T022").waitFor();
  assert.deepEqual(ids.map(statusOf), ["verified", "blocked", "review", "review"]);
  const { reason, remarks } = vault.lastEvent("T021").details;
  assert.deepEqual([reason, remarks[0].text], ["add a unit test\nuse the helper", "How quick?\nAlso on phones"]);

  // The focus has stayed, and the undo gives the words back.
  await vscode.decisionButton("Undo").waitFor();
  await keyboard.press("Control+u");
  await heading("T021").waitFor();
  await keyboard.press("r");
  const texts = await review.locator("textarea").evaluateAll((fields) => fields.map((field) => field.value));
  assert.deepEqual(texts, [reason, remarks[0].text]);
  withdraw(...ids);
});

scenario("a task that is withdrawn, changed and submitted again is held", async () => {
  vault.addTaskInReview("T024", "As first read");
  await openReview("T024");
  withdraw("T024");
  await review.getByText("no longer waits").waitFor();
  vault.replace("T024", "As first read", "Swapped");
  vault.advance("T024", "running", "review");
  await review.getByText("changed while you were reading").waitFor();
  await pause(600);
  await keyboard.press("Control+Enter");
  await vscode.command("Agent Notes: Approve");
  await vscode.choice("As first read").click();
  await vscode.notification("nothing was written").waitFor();
  assert.equal(statusOf("T024"), "review");
  withdraw("T024");
});

scenario("clicks in the inbox only open the review of their row, while an agent writes, also at 700 px", async () => {
  const ids = ["T030", "T031", "T032"];
  for (const id of ids) vault.addTaskInReview(id, "Listed");
  await vscode.command("Agent Notes: Show Inbox");
  await vscode.inboxRow(/T032.*gate/).waitFor();
  for (const width of [1600, 700]) {
    await page.setViewportSize({ width, height: 1000 });
    for (const [turn, id] of [...ids, ...ids].entries()) {
      const row = await vscode.inboxRow(id).boundingBox();
      const writing = remark(ids[turn % 2]);
      await page.mouse.click(row.x + row.width - 30, row.y + 10, { clickCount: 1 + (turn % 2) });
      await Promise.all([writing, heading(id).waitFor()]);
    }
  }
  await page.setViewportSize({ width: 1600, height: 1000 });
  assert.deepEqual(ids.map(statusOf), ["review", "review", "review"]);
  assert.equal(await vscode.input.isVisible(), false);
});

scenario("the palette takes the row that was arrowed to, and undoes the last decision made", async () => {
  await vscode.command("Agent Notes: Show Inbox");
  const focusedRow = page.locator(".sidebar .monaco-list:focus .monaco-list-row.focused");
  await page.locator(".sidebar .monaco-list:focus").waitFor();
  for (const key of ["Home", ...Array(3).fill("ArrowDown")]) await keyboard.press(key, HUMAN);
  const id = "T030";
  await focusedRow.getByText(id).waitFor();
  await vscode.command("Agent Notes: Approve");
  await vscode.choice("T002").waitFor();
  await keyboard.press("Enter");
  await hasStatus(id, "verified");
  await vscode.open("T001");
  await vscode.command("Agent Notes: Undo Decision…");
  await vscode.dialog.getByText(`${id} Listed`).waitFor();
  await button(vscode.dialog, "Yes").click();
  await hasStatus(id, "review");
});

scenario("the board opens with the focus on a card, and the palette follows its picker", async () => {
  vault.addWorkflow("WF002", "Picked");
  await vscode.open("T002");
  await vscode.command("Agent Notes: Show Board");
  await vscode.board.locator(".card :focus").waitFor();
  const value = await vscode.board.locator("option", { hasText: "WF002" }).getAttribute("value");
  await vscode.board.getByLabel("Board", { exact: true }).selectOption(value);
  await vscode.board.getByRole("heading", { name: "Picked" }).waitFor();
  await vscode.command("Agent Notes: Add Task…");
  await vscode.prompt("Add Task to WF002").waitFor();
});

scenario("answers that are typed straight through reach their questions, and not the note", async () => {
  await vscode.open("T003");
  await vscode.command("Agent Notes: New Workflow…");
  // Keys before the first question are beyond an extension's reach. See docs/limits.md.
  await vscode.prompt("Title").waitFor();
  await keyboard.type("Print styles\nPages print well\n", HUMAN);
  await vscode.choice("You review each task").click();
  await vscode.answer("Folder", "search");
  await eventually(() => assert.match(vault.read("WF003"), /^# WF003 Print styles\n.*\nPages print well\n/s));
  await vscode.open("T003");
  await vscode.line(/^#\sT003/).waitFor();
  await vscode.save();
  assert.match(vault.read("T003"), /^# T003/);
});
