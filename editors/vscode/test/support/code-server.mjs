import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import assert from "node:assert/strict";
import { eventually } from "./wait.mjs";

const VSIX = process.env.VSIX ?? path.resolve(import.meta.dirname, "../../agent-notes.vsix");
const PATH = (process.env.PATH ?? "").split(path.delimiter);

const QUIET_WORKBENCH = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "json.schemaDownload.enable": false,
  "security.workspace.trust.startupPrompt": "never",
  "workbench.enableExperiments": false,
  // A tooltip that opens by itself on a slow machine covers whatever is clicked next.
  "workbench.hover.delay": 3_600_000,
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
};

export function requireTool(name) {
  const found = PATH.map((folder) => path.join(folder, name)).find(existsSync);
  assert.ok(found, `\`${name}\` is not on PATH. .ci/tools installs it.`);
  return found;
}

/** A code-server with its own home, the built .vsix installed, and no agent-notes on its PATH. */
export class CodeServer {
  #process;
  #output = "";

  constructor(home) {
    assert.ok(existsSync(VSIX), "agent-notes.vsix is missing. Run `npm run package` first.");
    const [data, extensions] = [path.join(home, "data"), path.join(home, "extensions")];
    this.program = requireTool("code-server");
    /** An empty folder on the server's PATH. */
    this.binFolder = path.join(home, "bin");
    // Unlike the user's settings, the machine's are watched for changes from outside.
    this.settingsFile = path.join(data, "Machine/settings.json");
    this.folderArguments = ["--user-data-dir", data, "--extensions-dir", extensions];
    // code-server's own folder comes early: it holds the Node that code-server was built for.
    const folders = [this.binFolder, path.dirname(this.program), ...PATH];
    const clean = folders.filter((folder) => !existsSync(path.join(folder, "agent-notes")));
    this.env = { HOME: home, PATH: clean.join(path.delimiter), SHELL: "/bin/sh", EXTENSIONS_GALLERY: "{}" };
    for (const folder of [this.binFolder, path.join(data, "User"), path.dirname(this.settingsFile)]) {
      mkdirSync(folder, { recursive: true });
    }
    // Extensions get the PATH of a login shell, which /etc/profile would otherwise decide.
    writeFileSync(path.join(home, ".profile"), `export PATH='${this.env.PATH}'\n`);
    writeFileSync(path.join(data, "User/settings.json"), JSON.stringify(QUIET_WORKBENCH));
    execFileSync(this.program, [...this.folderArguments, "--install-extension", VSIX], { env: this.env });
    const installed = readdirSync(extensions).find((name) => name.startsWith("agent-notes."));
    this.bundledServer = path.join(extensions, installed, "bin/agent-notes");
  }

  writeSettings(settings) {
    writeFileSync(this.settingsFile, JSON.stringify(settings));
  }

  /** Resolves to the address that it listens on. */
  start({ trusted }) {
    const flags = ["--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check"];
    if (trusted) flags.push("--disable-workspace-trust");
    this.#process = spawn(this.program, [...this.folderArguments, ...flags], { env: this.env, detached: true });
    process.once("exit", () => this.#kill());
    for (const stream of [this.#process.stdout, this.#process.stderr]) {
      stream.on("data", (text) => (this.#output += text));
    }
    return eventually(async () => {
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(this.#output)?.[1];
      assert.ok(address, `code-server did not start:\n${this.#output}`);
      assert.ok((await fetch(`${address}/healthz`)).ok);
      return address;
    });
  }

  /** The extension hears of `steps` only after they are done, as on a busy machine. */
  async whileExtensionStalls(steps) {
    const signal = (name) => execFileSync("pkill", [name, "-g", `${this.#process.pid}`, "-f", "type=extensionHost"]);
    signal("-STOP");
    await steps().finally(() => signal("-CONT"));
  }

  async stop() {
    if (this.#kill()) await once(this.#process, "exit");
  }

  /** Ends the whole process group: the extension host and the language server too. */
  #kill() {
    const isRunning = this.#process?.exitCode === null && this.#process.signalCode === null;
    return isRunning && process.kill(-this.#process.pid, "SIGKILL");
  }
}
