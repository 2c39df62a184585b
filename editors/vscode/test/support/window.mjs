import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { CodeServer, requireTool } from "./code-server.mjs";
import { Vault } from "./vault.mjs";
import { PATIENCE_MS } from "./wait.mjs";
import { Workbench } from "./workbench.mjs";

const FAILURES = path.resolve(import.meta.dirname, "../../test-failures");

/** Opens a copy of the example vault in a fresh VS Code, which is closed when the file's tests are over. */
export async function openWindow({ trusted = true, settings = {}, prepare = () => {}, viewport } = {}) {
  const executablePath = requireTool("chromium");
  const home = realpathSync(mkdtempSync(path.join(tmpdir(), "agent-notes-vscode-")));
  const undo = [() => rmSync(home, { recursive: true, force: true, maxRetries: 5 })];
  const close = async () => {
    while (undo.length > 0) await undo.pop()();
  };
  try {
    const codeServer = new CodeServer(home);
    undo.push(() => codeServer.stop());
    const vault = new Vault(path.join(home, "example"), codeServer.bundledServer);
    prepare(vault);
    codeServer.writeSettings(settings);
    const address = await codeServer.start({ trusted });
    // The window may reach its own server and nothing else.
    const args = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
    const browser = await chromium.launch({ executablePath, args });
    undo.push(() => browser.close());
    const page = await browser.newPage({ viewport: viewport ?? { width: 1600, height: 1000 }, timezoneId: "UTC" });
    page.setDefaultTimeout(PATIENCE_MS);
    await page.goto(`${address}/?folder=${vault.root}`);
    const vscode = new Workbench(page, vault);
    await vscode.statusBar.getByText(/decisions? waiting/).waitFor();
    return { codeServer, vault, vscode, page, scenario: scenarioIn(vscode, close) };
  } catch (error) {
    await close();
    throw error;
  }
}

/** A `test` that starts from a tidy window, and leaves a picture behind when it fails. */
function scenarioIn(vscode, close) {
  after(close);
  return (name, steps) =>
    test(name, async () => {
      try {
        await vscode.tidy();
        await steps();
      } catch (error) {
        await vscode.page.screenshot({ path: path.join(FAILURES, `${name.replaceAll(/\W+/g, "-")}.png`) });
        console.error(await vscode.notifications());
        // An unsaved tab would fail every later test too.
        await vscode.discardTyping();
        throw error;
      }
    });
}
