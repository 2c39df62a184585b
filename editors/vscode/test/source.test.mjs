// What the review draws of a plan: its source, and its graph.

import assert from "node:assert/strict";
import { eventually } from "./support/wait.mjs";
import { openWindow } from "./support/window.mjs";
import { button } from "./support/workbench.mjs";

const { vault, vscode, scenario } = await openWindow({ viewport: { width: 1100, height: 900 } });
const { review } = vscode;

async function submit(id, title, tasks) {
  const plan = { title, goal: "Less to keep.", tasks };
  await vault.call("create_agent_workflow", { folder: id, workflow_id: id, approval_mode: "plan", ...plan });
  vault.advance(id, "awaiting_plan_approval");
  await vscode.command("Agent Notes: Show Inbox");
  await vscode.inboxRow(new RegExp(`${id}.*plan gate`)).click();
  await review.getByRole("heading", { level: 1, name: id }).waitFor();
}

scenario("the source is shown as written, and each criterion has one remark", async () => {
  const goal = [
    "Follow [the guide](https://example.com/guide), not [this](command:workbench.action.quit).",
    "```sh\n# Only logs\nrm out/*.log\n```",
    "| File | Kept |\n|-|-|\n| `__init__.py` | yes |",
  ].join("\n\n");
  const criteria = "- [ ] Delete out/*.log\n  and tmp/*.bak\n  - [x] Tested\n- [ ] Tested\n- [ ] All\u200b pass";
  await submit("WF002", "Clean\u202e up", [{ id: "T201", title: "Delete", goal, acceptance_criteria: criteria }]);
  await vscode.inboxRow(/Clean‹U\+202E› up.*plan gate/).waitFor();
  const lines = (scope) => review.locator(`${scope} .source-line`).allTextContents();
  assert.deepEqual(await lines('[data-part="#acceptance-criteria"]'), [
    "- [ ] Delete out/*.log",
    "  and tmp/*.bakRemark",
    "  - [x] TestedRemark",
    "- [ ] TestedRemark",
    "- [ ] All‹U+200B› passRemark",
  ]);
  assert.deepEqual(await lines('[data-block="code"]'), ["```sh", "# Only logs", "rm out/*.log", "```"]);
  assert.deepEqual(
    (await lines('[data-block="table"]')).map((row) => row.length),
    [24, 24, 24],
  );
  assert.equal(await review.getByRole("link").getAttribute("href"), "https://example.com/guide");

  const second = button(review, "Remark on Tested (no. 2)");
  assert.equal(await second.evaluate((own) => own.checkVisibility({ opacityProperty: true })), true);
  await second.click();
  await review.locator("textarea").fill("Twice");
  await review.locator('[aria-keyshortcuts="r"][aria-disabled="false"]').click();
  await vscode.giveReason("Nearly");
  await eventually(() => assert.equal(vault.metadata("WF002").status, "blocked"));
  const { rejection } = await vault.call("get_context", { name: "WF002" });
  assert.deepEqual(rejection.remarks, [{ task: "T201", criterion: "Tested", occurrence: 2, text: "Twice" }]);
});

scenario("the graph of twelve tasks fits, with whole titles", async () => {
  const waits = [[], [0], [0], [1], [2], [3, 4], [], [5, 6], [7], [7], [8, 9], [10, 0]];
  const tasks = waits.map((others, at) => ({
    id: `T${300 + at}`,
    title: `Move the customers' invoices to the new store, step ${at}`,
    depends_on: others.map((other) => `T${300 + other}`),
  }));
  await submit("WF003", "Migrate", tasks);
  assert.equal(await review.locator(".graph path").count(), waits.flat().length);
  const isWhole = (all) => all.map((own) => own.scrollWidth <= own.clientWidth);
  assert.deepEqual(await review.locator(".graph, .graph button").evaluateAll(isWhole), Array(13).fill(true));
  assert.ok((await review.locator(".graph").boundingBox()).height < 400);
});
