// Beginning with nothing but the extension.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import { eventually } from "./support/wait.mjs";
import { openWindow } from "./support/window.mjs";

const { codeServer, vault, vscode, page, scenario } = await openWindow({
  settings: { "terminal.integrated.gpuAcceleration": "off" },
});

scenario("Set Up This Project runs init, which puts the binary on the PATH", async () => {
  const terminal = page.locator(".terminal.xterm.focus");
  await vscode.command("Agent Notes: Set Up This Project");
  await terminal.getByText("Type their names").waitFor();
  await page.keyboard.type("codex\n");
  await terminal.getByText("Copy it to").waitFor();
  await page.keyboard.type("y\n");

  const copy = path.join(codeServer.binFolder, "agent-notes");
  await eventually(() => assert.ok(existsSync(copy)));
  assert.match(execFileSync(copy, ["check"], { cwd: vault.root, encoding: "utf8" }), /0 errors/);
  assert.match(vault.read(".codex/config.toml"), /agent-notes/);
  assert.ok(!existsSync(vault.path(".mcp.json")));
});
