import { commands, window, workspace, type Disposable, type TextDocument, type TextEditor } from "vscode";
import type { Server } from "./server";
import { messageOf } from "./text";

/** Folds each event of a note down to its heading, once, when the note is opened. */
export function foldLogs(server: Server): Disposable {
  const opened = new WeakSet<TextDocument>();
  const fold = async (editor: TextEditor | undefined) => {
    if (editor?.document.languageId !== "markdown" || opened.has(editor.document)) return;
    const { document } = editor;
    opened.add(document);
    if (!workspace.getConfiguration().get("agentNotes.foldLog")) return;
    const { version } = document;
    const headings = (await server.note(document.uri.toString()))?.eventHeadings ?? [];
    // The command folds in whatever editor is active, and would move a cursor that it hides.
    const isAboveLog = editor.selections.every(({ end }) => end.line < (headings[0] ?? 0));
    if (window.activeTextEditor !== editor || document.version !== version || !isAboveLog) return;
    await commands.executeCommand("editor.fold", { selectionLines: headings, levels: 1, direction: "down" });
  };
  const follow = (editor: TextEditor | undefined) =>
    void fold(editor).catch((error: unknown) => server.log.warn(messageOf(error)));
  // The server is started right after this.
  setTimeout(() => follow(window.activeTextEditor));
  return window.onDidChangeActiveTextEditor(follow);
}
