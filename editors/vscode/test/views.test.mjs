import assert from "node:assert/strict";
import { cpSync, renameSync } from "node:fs";
import path from "node:path";
import { BRIEFLY, eventually } from "./support/wait.mjs";
import { openWindow } from "./support/window.mjs";
import { button, gone } from "./support/workbench.mjs";

const { codeServer, vault, vscode, page, scenario } = await openWindow();
const { board, agent } = vscode;
const focused = board.locator(":focus");

const showBoard = (name = "WF001") => vscode.showBoard(name);

function shows(locator, pattern) {
  return eventually(async () => assert.match(await locator.innerText(), pattern));
}

function isOnDisk(id, status) {
  return eventually(() => assert.deepEqual(vault.statuses(id), [status, status]));
}

scenario("cards show owners and dependencies, and open their notes", async () => {
  await showBoard();
  await shows(
    vscode.card("T002", "Waiting for you"),
    /Owner: mcp:agent \(frontend\)\s+Waits for: ✓ T001\s+Holds back: T004/,
  );
  assert.deepEqual(await vscode.card("T005", "todo").locator(".unmet").allInnerTexts(), ["T003 running", "T004 todo"]);
  await vscode.card("T003").getByText("Owner").click();
  await vscode.activeTab("T003").waitFor();
  assert.ok(await vscode.card("T003").isVisible(), "the note opens beside the board");
});

scenario("a card is approved by keyboard, while its note is open in a hidden tab", async () => {
  await vscode.open("T002");
  await vscode.open("T003");
  await showBoard();
  await button(vscode.card("T004"), "T004 Highlight matches").focus();
  for (const [key, reached] of [
    ["ArrowDown", /^T005/],
    ["ArrowRight", /^T003/],
    ["ArrowUp", /^T002/],
    ["Tab", /^Approve/],
  ]) {
    await page.keyboard.press(key);
    await shows(focused, reached);
  }
  for (const key of ["Space", "Enter"]) await page.keyboard.press(key);
  await shows(focused, /^Approve/);
  await page.keyboard.press("Control+Enter");
  await vscode.card("T002", "verified").waitFor();
  await isOnDisk("T002", "verified");
  await shows(focused, /^T002/);
  assert.equal(await vscode.dirtyTabs.count(), 0);
});

scenario("an outside write appears live, and leaves a half-typed reason and its focus alone", async () => {
  vault.addTaskInReview("T010", "Half typed");
  await showBoard();
  await button(vscode.card("T010"), "Reject").click();
  await vscode.reasonField();
  await page.keyboard.type("Too slow");
  vault.advance("T003", "review");
  await vscode.card("T003", "Waiting for you").waitFor();
  await page.keyboard.type(" on phones");
  await page.keyboard.press("Control+Enter");
  await vscode.card("T010", "blocked").waitFor();
  await isOnDisk("T010", "blocked");
  assert.equal(vault.lastEvent("T010").details.reason, "Too slow on phones");
});

scenario("a stale decision writes nothing and says so, and its reason is kept for a second try", async () => {
  vault.addTaskInReview("T011", "Old title");
  await showBoard();
  await button(vscode.card("T011"), "Reject").click();
  await vscode.reasonField();
  await page.keyboard.type("No evidence");
  vault.replace("T011", "Old title", "New title");
  await shows(vscode.card("T011"), /New title/);
  const before = [vault.read("T011"), vault.read("WF001")];
  await page.keyboard.press("Control+Enter");
  await vscode.notification("nothing was written").waitFor();
  assert.deepEqual([vault.read("T011"), vault.read("WF001")], before);

  await button(vscode.card("T011"), "Reject").click();
  assert.equal(await (await vscode.reasonField()).inputValue(), "No evidence");
  await page.keyboard.press("Control+Enter");
  await isOnDisk("T011", "blocked");
  assert.equal(vault.lastEvent("T011").details.reason, "No evidence");
});

scenario("the item board has a column per role, and holds an item back for its notes", async () => {
  await showBoard("Items in backlog");
  await shows(vscode.card("I004", "queue"), /Waits for: I002 work\s+Needs notes: scope/);
  assert.deepEqual(await board.locator(".column").evaluateAll((columns) => columns.map((column) => column.ariaLabel)), [
    "queue",
    "work",
    "review",
    "blocked",
    "terminal",
  ]);
  await button(vscode.card("I001"), "Move I001").click();
  assert.ok(await button(vscode.card("I001"), "Submit for review").isDisabled());
  await shows(vscode.card("I001").locator(".held").first(), /implementation-notes/);
  await button(vscode.card("I003"), "Move I003").click();
  await button(vscode.card("I003"), "Start").click();
  await vscode.card("I003", "work").waitFor();
  assert.equal(vault.metadata("I003").role, "work");
});

scenario("the board comes back after the window is reloaded", async () => {
  await showBoard("Items in backlog");
  await vscode.card("I002").waitFor();
  await Promise.all([page.waitForEvent("load"), vscode.command("Developer: Reload Window")]);
  await vscode.card("I002", "work").waitFor();
});

scenario("a run that needs approval is decided on the board", async () => {
  vault.run("new", "run", vault.path("WF001"), "Deploy the preview", "--id", "R001");
  vault.advance("R001", "needs_approval");
  await showBoard();
  await button(vscode.card("R001", "Waiting for you"), "Approve").click();
  await shows(vscode.card("R001").locator(".status"), /^running$/);
  assert.equal(vault.lastEvent("R001").details.gate, "action");
});

scenario("loops and missing dependencies are named", async () => {
  const sound = vault.read("T004");
  vault.replace("T004", '"T002"', '"T005", "T099"');
  await showBoard();
  await shows(board.getByLabel("Problems"), /T099, which does not exist.*Dependency loop/s);
  vault.write("T004", sound);
  await gone(board.getByLabel("Problems"));
});

scenario("the inbox leads to the note, and the Agent panel follows and moves the note", async () => {
  vault.addTaskInReview("T013", "From the inbox");
  await vscode.statusBar.getByText(/decisions? waiting/).click();
  await vscode.inboxRow(/T013.*review gate/).click();
  await button(vscode.review, "Open").click();
  await vscode.activeTab("T013").waitFor();
  await shows(agent.getByLabel("State"), /T013 From the inbox\s+review/);
  await shows(agent.getByLabel("Tasks"), /WF001 Offline search.*T001 Build the index\s+done/s);
  await button(agent, "Reject").click();
  await vscode.giveReason("Needs a benchmark");
  await shows(
    agent.getByLabel("Events").getByRole("listitem").first(),
    /Gate rejected blocked\s+Needs a benchmark\s+user/,
  );
  await vscode.inboxRow(/T013.*blocked/).waitFor();
  await button(agent, "Back to to-do").click();
  await isOnDisk("T013", "todo");
  await button(agent, "Gate rejected").click();
  await vscode.line("Needs a benchmark").waitFor();
});

scenario("markup in a title or a file name stays text", async () => {
  const title = "<img src=x onerror=alert(1)> [go](command:workbench.action.files.newUntitledFile) $(bug)";
  const file = "search/task-T014-[go](command:workbench.action.files.newUntitledFile).md";
  vault.addTaskInReview("T014", "Placeholder");
  vault.replace("T014", "Placeholder", `\`${title}\``);
  renameSync(vault.path("T014"), vault.path(file));
  await vscode.command("Agent Notes: Show Inbox");
  await showBoard();
  await vscode.card("T014").getByText(title).waitFor();
  await vscode.command("Agent Notes: Approve");
  await vscode.choice("onerror").waitFor();
  assert.equal(await vscode.choice("onerror").locator("img, .codicon-bug").count(), 0);

  await vscode.open(file);
  await agent.getByLabel("State").getByText(title).waitFor();
  for (const view of [board, agent, vscode.inboxRow(title)]) {
    assert.equal(await view.locator("img, a[href], .codicon-bug").count(), 0);
  }
  codeServer.writeSettings({ "workbench.hover.delay": 0 });
  const tooltip = page.locator(".monaco-hover", { hasText: title });
  await eventually(async () => {
    await vscode.statusBar.hover();
    await vscode.inboxRow(title).hover(BRIEFLY);
    await tooltip.waitFor(BRIEFLY);
  });
  assert.equal(await tooltip.locator("img, a").count(), 0);
  codeServer.writeSettings({});

  await vscode.command("Agent Notes: Reject…");
  await vscode.choice("onerror").click();
  await vscode.reasonField();
  vault.replace("T014", "## Evidence", "## Evidence\n\nA late result.");
  await vscode.giveReason("Stale");
  await vscode.notification(/nothing was written.*\[go\]/).waitFor();
  assert.equal(await page.locator(".notification-list-item-message a").count(), 0);

  await vscode.line("A late result.").click();
  await page.keyboard.type(" Unsaved.");
  await vscode.command("Agent Notes: Approve");
  await vscode.choice("onerror").click();
  await isOnDisk("T014", "verified");
  await gone(vscode.dirtyTabs);
});

scenario("the board's policy stops a script that is put into the page", async () => {
  await showBoard();
  const violated = await board.locator("main").evaluate((main) => {
    const script = Object.assign(main.ownerDocument.createElement("script"), { text: "document.title = 'ran'" });
    return new Promise((resolve) => {
      main.ownerDocument.addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
      main.ownerDocument.body.append(script);
      if (main.ownerDocument.title === "ran") resolve("nothing");
    });
  });
  assert.equal(violated, "script-src-elem");
});

scenario("the workflow's own gate sits on top, and a double click passes only one gate", async () => {
  vault.advance("WF001", "awaiting_review");
  await showBoard();
  const banner = board.getByRole("region", { name: "Workflow", exact: true });
  await shows(banner, /The review gate waits/);
  await button(banner, "Approve").click();
  await shows(banner, /The release gate waits/);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await button(banner, "Reject").click();
  await vscode.giveReason("");
  await eventually(() => assert.equal(vault.metadata("WF001").status, "blocked"));
  assert.equal(vault.lastEvent("WF001").details.gate, "release");
});

scenario("a note outside the workspace follows a decision while its tab is hidden", async () => {
  vault.addTaskInReview("T015", "Far away");
  cpSync(path.dirname(vault.path("T015")), path.join(vault.root, "../outside"), { recursive: true });
  await vscode.open("../outside/task-T015-far-away.md");
  await vscode.open("../outside/task-T004-highlight-matches.md");
  await vscode.command("Agent Notes: Show Board");
  await button(vscode.card("T015"), "Approve").click();
  await vscode.card("T015", "verified").waitFor();
  assert.equal(vault.metadata("../outside/task-T015-far-away.md").status, "verified");
});
