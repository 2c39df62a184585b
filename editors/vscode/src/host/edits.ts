// Edits to a document that someone may be typing in. VS Code refuses one that a keystroke has overtaken.

import { commands, Range, workspace, WorkspaceEdit, type Disposable, type TextDocument } from "vscode";
import type { Change } from "./text-changes";

/** On a busy machine each key can overtake an edit, so these outlast any sentence. */
const ATTEMPTS = 1000;

/** One step of Undo. It leaves the cursor and the focus alone, and works in a hidden tab. */
export async function applyChanges(document: TextDocument, changes: Change[]): Promise<boolean> {
  const edit = new WorkspaceEdit();
  for (const { start, end, text } of changes) {
    edit.replace(document.uri, new Range(document.positionAt(start), document.positionAt(end)), text);
  }
  return changes.length === 0 || workspace.applyEdit(edit);
}

/** Resolves once the window has done all that it was asked so far, and has reported what was typed until then. */
export async function windowCaughtUp(): Promise<void> {
  await commands.executeCommand("noop");
}

/**
 * The keys that land at one place of a document though they were meant for another. An extension runs beside the
 * window, so some always can before the window has heard from it.
 */
export class StrayKeys {
  private text = "";
  private isCollecting = true;
  private readonly subscription: Disposable;

  /** `meantFor` is where in the document they belong, if anywhere. */
  constructor(
    private readonly document: TextDocument,
    private start: number,
    private meantFor?: number,
  ) {
    this.subscription = workspace.onDidChangeTextDocument((event) => {
      if (event.document !== document) return;
      for (const { rangeOffset, rangeLength, text } of event.contentChanges) {
        this.follow({ start: rangeOffset, end: rangeOffset + rangeLength, text });
      }
    });
  }

  /** Keys that are known to stand at `start`, and belong nowhere. */
  static at(document: TextDocument, start: number, text: string): StrayKeys {
    const strays = new StrayKeys(document, start);
    strays.text = text;
    strays.isCollecting = false;
    return strays;
  }

  /** Takes them out, puts them where they were meant for, and gives them. Call it after asking the window. */
  async remove(): Promise<string> {
    await windowCaughtUp();
    this.isCollecting = false;
    try {
      for (let attempt = 0; attempt < ATTEMPTS && this.text; attempt++) {
        const { start, text, meantFor } = this;
        const changes = [{ start, end: start + text.length, text: "" }];
        if (meantFor !== undefined) changes.push({ start: meantFor, end: meantFor, text });
        if (await applyChanges(this.document, changes)) return text;
      }
      return "";
    } finally {
      this.dispose();
    }
  }

  dispose(): void {
    this.subscription.dispose();
  }

  private follow({ start, end, text }: Change): void {
    const shift = text.length - (end - start);
    const ownEnd = this.start + this.text.length;
    if (this.meantFor !== undefined && start < this.meantFor) this.meantFor += shift;
    if (this.isCollecting && start === ownEnd && end === ownEnd) {
      this.text += text;
    } else if (end <= this.start) {
      this.start += shift;
    } else if (start < ownEnd) {
      // Something else has edited them, so they are left as they are.
      this.text = "";
      this.isCollecting = false;
    }
  }
}
