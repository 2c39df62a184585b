import { Disposable, TextEditorSelectionChangeKind, window } from "vscode";
import type { Card } from "../shared/protocol";
import { currentNote } from "./current-note";
import type { Server } from "./server";

/** A view that was used last. It is asked when a command runs, because what it shows changes meanwhile. */
export interface Place {
  /** As the view shows it, so that a decision is on that text. */
  card(): Card | undefined;
  /** The board that it shows, if it shows one. */
  board?(): string | undefined;
}

/** The note that a palette command is about. VS Code does not say which view has the focus, so the views tell. */
export class Subject implements Disposable {
  /** Absent while the editor was the last thing used. */
  private place: Place | undefined;
  private readonly subscriptions = Disposable.from(
    window.onDidChangeActiveTextEditor((editor) => {
      if (editor) this.place = undefined;
    }),
    window.onDidChangeTextEditorSelection(({ kind }) => {
      const { Keyboard, Mouse } = TextEditorSelectionChangeKind;
      if (kind === Keyboard || kind === Mouse) this.place = undefined;
    }),
  );

  constructor(private readonly server: Server) {}

  point(place: Place): void {
    this.place = place;
  }

  /** For a view that has closed. */
  leave(place: Place): void {
    if (this.place === place) this.place = undefined;
  }

  async card(): Promise<Card | undefined> {
    if (this.place) return this.place.card();
    // A note that is merely on screen beside the board is not meant.
    return window.activeTextEditor?.document.uri.scheme === "file" ? currentNote(this.server) : undefined;
  }

  /** A note of the board that is meant, or its folder of items. */
  async board(): Promise<string | undefined> {
    return this.place?.board?.() ?? (await this.card())?.uri;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}
