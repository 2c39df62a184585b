// VS Code reloads a saved tab as one edit, from the first line that differs to the last, and throws a cursor that is
// in between to its end. In a note that is the end of the log.

import { Disposable, Selection, window, workspace, type TextDocument, type TextDocumentChangeEvent } from "vscode";
import { StrayKeys } from "./edits";
import { changesBetween, movedBy } from "./text-changes";

/** A note has a metadata block, and only the server can tell more. This need not wait for it. */
const MARK_OF_A_NOTE = "notedAgent";

/** Puts such a cursor back on its words. */
export function keepCursorsOnReload(): Disposable {
  const texts = new WeakMap<TextDocument, string>();
  const remember = (document: TextDocument) => {
    if (document.languageId === "markdown") texts.set(document, document.getText());
  };
  workspace.textDocuments.forEach(remember);
  return Disposable.from(
    workspace.onDidOpenTextDocument(remember),
    workspace.onDidChangeTextDocument((event) => {
      const before = texts.get(event.document);
      remember(event.document);
      if (before?.includes(MARK_OF_A_NOTE) && isReload(event)) putCursorsBack(event, before);
    }),
  );
}

function isReload({ document, contentChanges: [change, ...others], reason }: TextDocumentChangeEvent): boolean {
  const replacesLines = change?.range.isSingleLine === false && change.text.includes("\n");
  if (!replacesLines || others.length > 0) return false;
  // The undo or redo of a reload throws the cursor too. What the user typed seldom reaches into the metadata.
  return reason === undefined ? !document.isDirty : change.text.includes("updatedAt");
}

function offsetIn(text: string, { line, character }: Selection["active"]): number {
  return text.split("\n", line).reduce((offset, own) => offset + own.length + 1, character);
}

function putCursorsBack({ document, contentChanges: [reload] }: TextDocumentChangeEvent, before: string): void {
  if (!reload) return;
  const changes = changesBetween(before, document.getText());
  const moved = (position: Selection["active"]) => movedBy(changes, offsetIn(before, position));
  // The editors still have their selections of before the edit.
  for (const editor of window.visibleTextEditors.filter((own) => own.document === document)) {
    const { selection, selections } = editor;
    const isThrown = reload.range.contains(selection.active) && !selection.active.isEqual(reload.range.end);
    // A paste replaces just what was selected.
    if (!isThrown || (!selection.isEmpty && selection.isEqual(reload.range))) continue;
    const strays = new StrayKeys(document, reload.rangeOffset + reload.text.length, moved(selection.active));
    editor.selections = selections.map(
      ({ anchor, active }) => new Selection(document.positionAt(moved(anchor)), document.positionAt(moved(active))),
    );
    void strays.remove();
  }
}
