// The commands of `agent-notes` that ask the user at a terminal.

import { ProcessExecution, Task, TaskPanelKind, tasks, TaskScope, window, workspace } from "vscode";
import type { Rerun, Review } from "../shared/protocol";
import { locateServer } from "./locate";

/** A task's terminal stays open after its command has ended. */
async function runInTerminal(title: string, command: Rerun, extensionPath: string): Promise<void> {
  // VS Code would take that for a variable, which can run a command.
  if ([command.folder, ...command.arguments].some((text) => text.includes("${"))) {
    void window.showWarningMessage(
      `A path holds "\${". Run "agent-notes ${command.arguments[0] ?? ""}" there yourself.`,
    );
    return;
  }
  const execution = new ProcessExecution(locateServer(extensionPath), command.arguments, { cwd: command.folder });
  const task = new Task({ type: "process" }, TaskScope.Workspace, title, "Agent Notes", execution, []);
  task.presentationOptions = { focus: true, clear: true, echo: false, panel: TaskPanelKind.Shared };
  await tasks.executeTask(task);
}

export async function runChecks({ id, rerun }: Review, extensionPath: string): Promise<void> {
  if (!workspace.isTrusted) {
    void window.showWarningMessage("Checks do not run in a workspace that you have not trusted.");
    return;
  }
  if (rerun) await runInTerminal(`Checks of ${id}`, rerun, extensionPath);
}

export async function setUpProject(extensionPath: string): Promise<void> {
  const folders = workspace.workspaceFolders ?? [];
  if (folders.length === 0 || !workspace.isTrusted) {
    void window.showWarningMessage("Open the project's folder and trust it, then set it up.");
    return;
  }
  const folder = folders.length === 1 ? folders[0] : await window.showWorkspaceFolderPick();
  if (folder) await runInTerminal("Set up", { folder: folder.uri.fsPath, arguments: ["init"] }, extensionPath);
}
