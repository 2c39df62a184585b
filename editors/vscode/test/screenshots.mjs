// Not a test: `SCREENSHOTS=<folder> node test/screenshots.mjs` takes the pictures that the docs show.

import assert from "node:assert/strict";
import path from "node:path";
import { openWindow } from "./support/window.mjs";
import { button } from "./support/workbench.mjs";

const folder = process.env.SCREENSHOTS;
assert.ok(folder, "Set SCREENSHOTS to the folder to write to.");

const settings = { "breadcrumbs.enabled": false, "editor.wordWrap": "on", "editor.fontSize": 13 };
const { codeServer, vault, vscode, page, scenario } = await openWindow({
  settings,
  viewport: { width: 1640, height: 860 },
});

const THEMES = [
  ["Light Modern", "light"],
  ["Dark Modern", "dark"],
];

async function useTheme(theme, kind, view = vscode.board) {
  codeServer.writeSettings({ ...settings, "workbench.colorTheme": theme });
  await view.locator(`body.vscode-${kind}`).waitFor();
}

async function shoot(name) {
  await page.mouse.move(1200, 800);
  await page.screenshot({ path: path.resolve(folder, name), animations: "disabled" });
}

/** Drags the line between the note and the board. */
async function splitAt(x) {
  const note = await page.locator(".editor-group-container").first().boundingBox();
  await page.mouse.move(note.x + note.width, 500);
  await page.mouse.down();
  await page.mouse.move(x, 500, { steps: 5 });
  await page.mouse.up();
}

scenario("screenshots", async () => {
  await vscode.command("Agent Notes: Show Inbox");
  await vscode.open("T002");
  await vscode.lens("Approve").waitFor();
  await vscode.command("Agent Notes: Show Board");
  await useTheme("Dark Modern", "dark");
  await splitAt(820);
  await vscode.agent.getByLabel("Events").waitFor();
  await vscode.card("T002").waitFor();
  await shoot("vscode.png");

  await useTheme("Light Modern", "light");
  await vscode.command("View: Focus First Editor Group");
  await vscode.open("I001");
  await vscode.command("View: Close Other Editors in Group");
  await vscode.lens("Cancel").waitFor();
  await vscode.command("Agent Notes: Show Board");
  await button(vscode.card("I004"), "Move I004").click();
  await vscode.agent.getByLabel("Notes").waitFor();
  await shoot("vscode-items.png");
});

scenario("the results of checks", async () => {
  const test = (body) => `import assert from "node:assert";\nimport test from "node:test";\n${body}\n`;
  const checks = ["node --test --test-reporter=dot test/rank.mjs", "node --check src/rank.mjs"];
  const task = { title: "Rank titles first", goal: "A match in the title comes before one in the body.", checks };
  const tasks = [{ ...task, id: "T201", acceptance_criteria: "- [ ] A title counts five times", paths: ["src", "test"] }];
  await vault.call("create_agent_workflow", { folder: "ranking", workflow_id: "WF003", title: "Ranking", goal: "Rank", approval_mode: "review", tasks });
  vault.git("init", "-b", "main");
  vault.commit({ "src/rank.mjs": "export const boost = 1;\n", ".gitignore": "rows.txt\n" });
  vault.git("switch", "-c", "rank-titles");
  vault.advance("T201", "ready", "claimed", "running");
  vault.write("rows.txt", "5");
  vault.commit({
    "src/rank.mjs": "export const boost = 5;\n",
    "test/rank.mjs": test(
      'import { readFileSync } from "node:fs";\nError.stackTraceLimit = 0;\n' +
        'test("a title counts five times", () => assert.equal(readFileSync("rows.txt", "utf8"), "5"));',
    ),
  });
  vault.run("run", "T201");
  vault.run("submit", "T201", "--evidence", "Searching for “offline” now lists the page of that title first.");
  await vscode.command("Agent Notes: Show Inbox");
  await page.setViewportSize({ width: 1240, height: 720 });
  for (const state of ["passed", "failed"]) {
    await vscode.inboxRow(new RegExp(`T201.*${state}`)).click();
    await vscode.review.locator(`.checks[data-state=${state}]`).waitFor();
    await vscode.decisionButton().waitFor();
    for (const [theme, kind] of THEMES) {
      await useTheme(theme, kind, vscode.review);
      await shoot(`vscode-checks-${state}-${kind}.png`);
    }
    vault.write("rows.txt", "1");
    assert.throws(() => vault.run("run", "T201"));
  }
});

scenario("the review", async () => {
  await vault.submitPlan("WF002", "T10");
  await vscode.command("Agent Notes: Show Inbox");
  await vscode.inboxRow(/Import contacts.*plan gate/).click();
  await button(vscode.review, "Remark on Reads 10,000 rows in a minute").click();
  await page.keyboard.type("Too slow");
  await button(vscode.review, "Reject").click();
  await vscode.giveReason("What happens to rows that cannot be read?");
  await vscode.inboxRow(/Import contacts.*blocked/).waitFor();

  const criteria = "- [ ] Keeps every column\n- [ ] Reads 10,000 rows in 2 seconds\n  - [ ] with `samples/*.csv`";
  await vault.call("revise_plan", {
    name: "WF002",
    update: [{ id: "T101", acceptance_criteria: criteria }],
    add: [{ id: "T105", title: "Report bad rows", goal: "List each row that was left out.", depends_on: ["T101"] }],
    order: ["T101", "T105"],
  });
  await vault.call("advance_agent_state", { name: "WF002", to: "draft" });
  const summary = "Faster, and bad rows are reported.";
  await vault.call("advance_agent_state", { name: "WF002", to: "awaiting_plan_approval", summary });
  await vscode.tidy();
  await vscode.inboxRow(/Import contacts.*plan gate/).click();
  await page.setViewportSize({ width: 1240, height: 860 });
  await button(vscode.review, "Approve").hover();
  await vscode.decisionButton().waitFor();
  await useTheme("Light Modern", "light", vscode.review);
  await shoot("vscode-review-light.png");
});
