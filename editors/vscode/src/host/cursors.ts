// VS Code loses a cursor's place in two ways when a note changes under it:
// - It reloads a saved tab as one edit, from the first line that differs to the last, and throws a cursor that is in
//   between to its end. In a note that is the end of the log. The undo of a reload leaves the cursor at its old offset.
// - A hidden tab keeps its cursor as a line number, which is wrong once lines are added above it.

import { Disposable, Selection, TextDocumentChangeReason, window, workspace } from "vscode";
import type { Position, TextDocument, TextDocumentChangeEvent, TextEditor } from "vscode";
import { StrayKeys, windowCaughtUp } from "./edits";
import { changesBetween, movedBy, type Change } from "./text-changes";

/** A note has a metadata block, and only the server can tell more. This need not wait for it. */
const MARK_OF_A_NOTE = "notedAgent";
const MOST_STRAY_KEYS = 1000;

interface HiddenCursor {
  /** Where VS Code will show it again. */
  position: Position;
  /** The line that it is on instead, if its tab was hidden before the window had put it back. */
  strayLine?: number;
  /** Where its words are by now. */
  offset: number;
}

/** Puts such a cursor back on its words. */
export class Cursors implements Disposable {
  private readonly texts = new WeakMap<TextDocument, string>();
  private readonly hidden = new WeakMap<TextDocument, HiddenCursor>();
  /** Where a cursor belongs, until the window has put it there. Its tab may be hidden first. */
  private readonly wanted = new Map<TextEditor, { offset: number; strayLine: number }>();
  /** The stray keys that were last moved to their place. */
  private readonly movedKeys = new WeakMap<TextDocument, string>();
  private visible = window.visibleTextEditors;
  private readonly subscriptions = Disposable.from(
    workspace.onDidOpenTextDocument((document) => this.remember(document)),
    workspace.onDidChangeTextDocument((event) => this.followChange(event)),
    window.onDidChangeVisibleTextEditors((editors) => this.followTabs(editors)),
    window.onDidChangeTextEditorSelection(({ textEditor }) => this.followShown(textEditor)),
  );

  constructor() {
    workspace.textDocuments.forEach((document) => this.remember(document));
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private remember(document: TextDocument): void {
    if (document.languageId === "markdown") this.texts.set(document, document.getText());
  }

  private followChange(event: TextDocumentChangeEvent): void {
    const { document, contentChanges } = event;
    const before = this.texts.get(document);
    this.remember(document);
    const hidden = this.hidden.get(document);
    const reload = isReload(event) ? contentChanges[0] : undefined;
    if (!before?.includes(MARK_OF_A_NOTE)) return;
    const changes = reload ? changesBetween(before, document.getText()) : [];
    const wanted = [...this.wanted].filter(([editor]) => editor.document === document).map(([, place]) => place);
    for (const place of hidden ? [hidden, ...wanted] : wanted) {
      place.offset = reload ? movedBy(changes, place.offset) : movedByEdits(event, place.offset);
    }
    if (event.reason === TextDocumentChangeReason.Undo) this.removeReturnedKeys(event);
    if (!reload) return;
    // The editors still have their selections of before the edit.
    for (const editor of window.visibleTextEditors.filter((own) => own.document === document)) {
      const { selection, selections } = editor;
      const end = reload.rangeOffset + reload.text.length;
      const landed = event.reason === undefined ? end : Math.min(offsetIn(before, selection.active), end);
      const pending = this.wanted.get(editor);
      // Its selection may still be the one that the reload before this has thrown.
      if (pending) {
        const position = document.positionAt(pending.offset);
        void this.putBack(editor, landed, [new Selection(position, position)]);
        continue;
      }
      const isThrown = reload.range.contains(selection.active) && !selection.active.isEqual(reload.range.end);
      // A paste replaces just what was selected.
      if (!isThrown || (!selection.isEmpty && selection.isEqual(reload.range))) continue;
      // Putting back a cursor that is in its place would put it before the keys typed since.
      if (selection.isEmpty && landed === movedBy(changes, offsetIn(before, selection.active))) continue;
      const moved = selections.map((own) => movedSelection(own, before, changes, document));
      void this.putBack(editor, landed, moved);
    }
  }

  /** Undo is meant to take the keys back. Where they were moved, it would return them to the wrong line. */
  private removeReturnedKeys({ document, contentChanges }: TextDocumentChangeEvent): void {
    const keys = this.movedKeys.get(document);
    const added = contentChanges.find(({ text, rangeLength }) => text === keys && rangeLength === 0);
    const removed = contentChanges.find(({ text, rangeLength }) => text === "" && rangeLength === keys?.length);
    if (!added || !removed) return;
    this.movedKeys.delete(document);
    const start = added.rangeOffset - (removed.rangeOffset < added.rangeOffset ? removed.rangeLength : 0);
    void StrayKeys.at(document, start, added.text).remove();
  }

  private followTabs(editors: readonly TextEditor[]): void {
    for (const editor of this.visible.filter((own) => !editors.includes(own))) {
      const position = editor.selection.active;
      const place = this.wanted.get(editor) ?? { offset: editor.document.offsetAt(position) };
      this.hidden.set(editor.document, { position, ...place });
    }
    for (const editor of editors.filter((own) => !this.visible.includes(own))) {
      const hidden = this.hidden.get(editor.document);
      this.followShown(editor);
      // By then it has its cursor, which a link or a search may have put elsewhere.
      void windowCaughtUp().then(() => {
        if (this.hidden.get(editor.document) === hidden) this.hidden.delete(editor.document);
      });
    }
    this.visible = editors;
  }

  private followShown(editor: TextEditor): void {
    const { document, selection } = editor;
    const hidden = this.hidden.get(document);
    if (!hidden) return;
    const isWhereItWasLeft = selection.active.isEqual(document.validatePosition(hidden.position));
    if (!isWhereItWasLeft && selection.active.line !== hidden.strayLine) return;
    this.hidden.delete(document);
    const position = document.positionAt(hidden.offset);
    if (position.isEqual(selection.active)) return;
    void this.putBack(editor, document.offsetAt(selection.active), [new Selection(position, position)]);
  }

  private async putBack(editor: TextEditor, strayOffset: number, selections: Selection[]): Promise<void> {
    const [first] = selections;
    if (!first) return;
    const offset = editor.document.offsetAt(first.active);
    const strays = new StrayKeys(editor.document, strayOffset, offset);
    const place = { offset, strayLine: editor.document.positionAt(strayOffset).line };
    this.wanted.set(editor, place);
    const isOnItsLine = place.strayLine === first.active.line;
    editor.selections = isOnItsLine ? selections.map((own) => keptAtLineEnd(own, editor.document)) : selections;
    const moved = await strays.remove();
    if (moved) this.movedKeys.set(editor.document, moved);
    if (this.wanted.get(editor) === place) this.wanted.delete(editor);
  }
}

function isReload({ document, contentChanges: [change, ...others], reason }: TextDocumentChangeEvent): boolean {
  const replacesLines = change?.range.isSingleLine === false && change.text.includes("\n");
  if (!replacesLines || others.length > 0) return false;
  // The undo or redo of a reload moves the cursor too. What the user typed seldom reaches into the metadata.
  return reason === undefined ? !document.isDirty : change.text.includes("updatedAt");
}

/** Stray keys may have made the line longer by now. The window takes a column beyond its end for its end. */
function keptAtLineEnd(selection: Selection, document: TextDocument): Selection {
  const { end } = document.lineAt(selection.active).range;
  if (!selection.isEmpty || !selection.active.isEqual(end)) return selection;
  const beyond = end.translate(0, MOST_STRAY_KEYS);
  return new Selection(beyond, beyond);
}

/** What is typed at a cursor stands before it. */
function movedByEdits({ contentChanges }: TextDocumentChangeEvent, start: number): number {
  let offset = start;
  for (const { rangeOffset, rangeLength, text } of contentChanges) {
    if (rangeOffset <= offset) offset = Math.max(offset - rangeLength, rangeOffset) + text.length;
  }
  return offset;
}

function offsetIn(text: string, { line, character }: Position): number {
  return text.split("\n", line).reduce((sum, own) => sum + own.length + 1, character);
}

function movedSelection(selection: Selection, before: string, changes: Change[], document: TextDocument): Selection {
  const moved = (position: Position) => document.positionAt(movedBy(changes, offsetIn(before, position)));
  return new Selection(moved(selection.anchor), moved(selection.active));
}
