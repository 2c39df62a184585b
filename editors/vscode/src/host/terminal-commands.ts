import { ProcessExecution, Task, TaskPanelKind, tasks, TaskScope, window, workspace } from "vscode";
import type { Review } from "../shared/protocol";
import { locateServer } from "./locate";

/** Starts `agent-notes run` in a terminal, where it shows the commands and asks. A task's terminal stays open. */
export async function runChecks({ id, rerun }: Review, extensionPath: string): Promise<void> {
  if (!rerun) return;
  if (!workspace.isTrusted) {
    void window.showWarningMessage("Checks do not run in a workspace that you have not trusted.");
    return;
  }
  // VS Code would take that for a variable, which can run a command.
  if ([rerun.folder, ...rerun.arguments].some((text) => text.includes("${"))) {
    void window.showWarningMessage(`A path holds "\${". Run "agent-notes run ${id}" in the worktree yourself.`);
    return;
  }
  const execution = new ProcessExecution(locateServer(extensionPath), rerun.arguments, { cwd: rerun.folder });
  const task = new Task({ type: "process" }, TaskScope.Workspace, `Checks of ${id}`, "Agent Notes", execution, []);
  task.presentationOptions = { focus: true, clear: true, echo: false, panel: TaskPanelKind.Shared };
  await tasks.executeTask(task);
}
