// The results of a task's checks, in its review and on its card.

import assert from "node:assert/strict";
import { openWindow } from "./support/window.mjs";

const { vault, vscode, page, scenario } = await openWindow({
  prepare(vault) {
    vault.addTask("T010", "Rank by title", "WF001", "ready", "claimed", "running");
    vault.write(".agent-notes.yaml", "checks: ['cat verdict.txt; grep -q good verdict.txt']\n");
    vault.write("verdict.txt", "good");
    vault.run("run", "T010");
    vault.advance("T010", "review");
  },
});
const checks = vscode.review.getByRole("region", { name: "Checks" });

scenario("a key runs the checks again in a terminal, as the user, and a failure shows everywhere", async () => {
  vault.write("verdict.txt", "<b>23 failed</b>");
  await vscode.command("Agent Notes: Show Inbox");
  await vscode.inboxRow(/T010.*✓ 1 check passed/).click();
  await checks.getByText("run by an agent").waitFor();
  await checks.getByText("1 check passed").click();
  await page.keyboard.press("t");
  await page.locator(".terminal.xterm.focus").waitFor();
  assert.equal(vault.blocks("T010").at(-1).status, "review");
  await page.keyboard.type("y\n");

  await vscode.inboxRow(/T010.*✗ 1 check failed/).waitFor();
  await vscode.review.getByRole("button", { name: "Show it anew" }).click();
  await checks.getByText("run by you").waitFor();
  await checks.locator("pre", { hasText: "<b>23 failed</b>" }).waitFor();
  await vscode.command("View: Close All Editors");
  await vscode.showBoard("WF001");
  await vscode.card("T010").getByText("1 check failed").waitFor();
});
