import assert from "node:assert/strict";
import { openWindow } from "./support/window.mjs";

const { vault, vscode, page, scenario } = await openWindow({
  trusted: false,
  prepare(vault) {
    vault.addTask("T010", "Rank by title", "WF001", "ready", "claimed", "running");
    vault.write(".agent-notes.yaml", "checks: [ls]\n");
    vault.run("run", "T010");
    vault.advance("T010", "review");
  },
});

scenario("an untrusted workspace runs no check", async () => {
  const before = vault.read("T010");
  await vscode.command("Agent Notes: Show Inbox");
  await vscode.inboxRow(/T010/).click();
  await vscode.review.getByRole("button", { name: "Run again" }).click();
  await vscode.notification("Checks do not run in a workspace that you have not trusted").waitFor();
  assert.equal(await page.locator(".terminal.xterm").count(), 0);
  assert.equal(vault.read("T010"), before);
});
