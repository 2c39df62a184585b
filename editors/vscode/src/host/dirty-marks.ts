import { Disposable, workspace, type Memento, type TextDocument } from "vscode";
import type { DirtyMark } from "../shared/protocol";

function keyOf(document: TextDocument): string {
  return `base ${document.uri.toString()}`;
}

/**
 * Tells the server which tabs are marked dirty, which it cannot tell from their text. Unsaved typing outlives the
 * server and the window, so the text that it began on is kept with the workspace.
 */
export class DirtyMarks implements Disposable {
  /** The last mark sent for each document that the server has open. */
  private readonly sent = new WeakMap<TextDocument, boolean>();
  private readonly subscriptions = Disposable.from(
    workspace.onDidChangeTextDocument(({ document }) => {
      if (this.sent.get(document) === !document.isDirty) this.report(document);
    }),
    workspace.onDidSaveTextDocument((document) => {
      if (document.isDirty && this.sent.has(document)) this.onNewBase(document);
    }),
  );

  constructor(
    private readonly state: Memento,
    private readonly send: (mark: DirtyMark) => void,
    private readonly onNewBase: (document: TextDocument) => void,
  ) {}

  report(document: TextDocument): void {
    const { isDirty: dirty, uri } = document;
    const base = dirty && !this.sent.has(document) ? this.state.get<string>(keyOf(document)) : undefined;
    this.sent.set(document, dirty);
    this.send({ uri: uri.toString(), dirty, base });
    if (dirty) this.onNewBase(document);
    else this.keepBase(document, undefined);
  }

  keepBase(document: TextDocument, base: string | undefined): void {
    const kept = document.isDirty ? base : undefined;
    if (kept !== this.state.get(keyOf(document))) void this.state.update(keyOf(document), kept);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}
