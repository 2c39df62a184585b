import { execFile } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import { workspace } from "vscode";
import { messageOf } from "./text";

export const PATH_SETTING = "agentNotes.server.path";
const SUFFIX = process.platform === "win32" ? ".exe" : "";
const PROBE_MS = 20_000;
const HOW_TO_GET_IT =
  'Install the .vsix built for this platform, or run "cargo install --locked --path ." in a checkout of agent-notes.';

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** A relative entry of PATH would be searched in the workspace, so it is left out. */
function onPath(name: string): string[] {
  const folders = (process.env.PATH ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  return folders.map((folder) => path.join(folder, name.endsWith(SUFFIX) ? name : name + SUFFIX));
}

function meaningsOf(setting: string): string[] {
  const expanded = setting.replace(/^~(?=[/\\])/, () => homedir());
  if (path.isAbsolute(expanded)) return [expanded];
  if (path.basename(expanded) === expanded) return onPath(expanded);
  const folders = workspace.isTrusted ? (workspace.workspaceFolders ?? []) : [];
  return folders.map((folder) => path.resolve(folder.uri.fsPath, expanded));
}

/** The binary to run. VS Code itself hides an untrusted workspace's setting, as package.json asks. */
export function locateServer(extensionPath: string): string {
  const setting = workspace.getConfiguration().get<unknown>(PATH_SETTING);
  const chosen = typeof setting === "string" ? setting.trim() : "";
  const bundled = path.join(extensionPath, "bin", `agent-notes${SUFFIX}`);
  const found = (chosen ? meaningsOf(chosen) : [bundled, ...onPath("agent-notes")]).find(isProgram);
  if (found) return found;
  throw new Error(
    chosen
      ? `${PATH_SETTING} names "${chosen}", which is not a program. Correct it, or clear it to use the bundled server.`
      : `The agent-notes server was not found in the extension or on PATH. ${HOW_TO_GET_IT} Or set ${PATH_SETTING}.`,
  );
}

/** Asked before starting, because the language client would retry a wrong program five times, or wait for it forever. */
export async function versionOf(binary: string): Promise<string> {
  try {
    const { stdout } = await promisify(execFile)(binary, ["--version"], { timeout: PROBE_MS });
    if (!stdout.startsWith("agent-notes ")) throw new Error("It does not answer to that name.");
    return stdout.trim();
  } catch (error) {
    const advice = `Check ${PATH_SETTING}. ${HOW_TO_GET_IT}`;
    throw new Error(`${binary} is not a working agent-notes server. ${advice} (${messageOf(error)})`, { cause: error });
  }
}
