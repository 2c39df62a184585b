import { readFileSync, statSync, utimesSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { Disposable, EndOfLine, Uri, workspace, type TextDocument } from "vscode";
import { MessageType } from "vscode-languageclient/node";
import type { MergeResult } from "../shared/protocol";
import { applyChanges } from "./edits";
import type { Server } from "./server";
import { messageOf, notify } from "./text";
import { changesBetween } from "./text-changes";

/** VS Code saves without us after 1.5 s, and after a few such saves it never asks us again. */
const SAVE_PATIENCE_MS = 1000;
const CLICK_PATIENCE_MS = 10_000;
/** A save that has not been reported by then has failed. */
const SAVE_RETRY_MS = 1500;
const MOST_SAVE_RETRIES = 20;
const MERGE = "Merge with the file";

type Outcome = MergeResult | "no note" | "conflict" | "overtaken";

function withLineFeeds(text: string): string {
  return text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
}

/**
 * Merges an unsaved note with its file, when it is saved or the user has acted on it. A merge is an ordinary edit of
 * the lines that differ, so it is safe while they type.
 */
export class Merger implements Disposable {
  private readonly retries = new Map<TextDocument, { timer?: NodeJS.Timeout; count: number }>();
  private readonly warned = new WeakSet<TextDocument>();
  private readonly subscriptions: Disposable;

  constructor(private readonly server: Server) {
    this.subscriptions = Disposable.from(
      server.onDidChangeFile(({ uri, asked }) => asked && this.mergeOnClick(uri, true)),
      server.onDidExecute((uri) => this.mergeOnClick(uri, false)),
      workspace.onWillSaveTextDocument((event) => {
        const { languageId, uri } = event.document;
        if (languageId !== "markdown" || uri.scheme !== "file") return;
        event.waitUntil(Promise.race([this.prepareSave(event.document), pause(SAVE_PATIENCE_MS)]));
      }),
      workspace.onDidSaveTextDocument((document) => this.forget(document)),
      workspace.onDidCloseTextDocument((document) => this.forget(document)),
    );
  }

  dispose(): void {
    [...this.retries.keys()].forEach((document) => this.forget(document));
    this.subscriptions.dispose();
  }

  private forget(document: TextDocument): void {
    clearTimeout(this.retries.get(document)?.timer);
    this.retries.delete(document);
    this.warned.delete(document);
  }

  private async merge(document: TextDocument, deadline: number, how: "save" | "click" | "markers"): Promise<Outcome> {
    while (performance.now() < deadline) {
      const merged = await this.server.merge(document, { beforeSave: how === "save" });
      if (!merged) return "no note";
      if (merged.version !== document.version) continue;
      if (merged.hasConflicts && how !== "markers") return "conflict";
      const [held, text] = [document.getText(), withLineFeeds(merged.text)];
      const wanted = document.eol === EndOfLine.CRLF ? text.replaceAll("\n", "\r\n") : text;
      if (await applyChanges(document, changesBetween(held, wanted))) return merged;
    }
    return "overtaken";
  }

  private async mergeOnClick(uri: string, marksConflicts: boolean): Promise<void> {
    const wanted = Uri.parse(uri).toString();
    const document = workspace.textDocuments.find((open) => open.uri.toString() === wanted);
    if (!document || (!document.isDirty && !marksConflicts)) return;
    try {
      const deadline = performance.now() + CLICK_PATIENCE_MS;
      const outcome = await this.merge(document, deadline, marksConflicts ? "markers" : "click");
      if (outcome === "conflict") void this.offerMerge(document);
      if (typeof outcome === "string") return;
      this.warned.delete(document);
      // Nothing is left unsaved, and only a save makes VS Code see that.
      const isInFile = withLineFeeds(document.getText()) === withLineFeeds(outcome.fileText);
      await (isInFile ? document.save() : this.server.rememberBase(document));
    } catch (error) {
      this.report(document, error);
    }
  }

  private async prepareSave(document: TextDocument): Promise<void> {
    clearTimeout(this.retries.get(document)?.timer);
    const deadline = performance.now() + SAVE_PATIENCE_MS;
    try {
      const outcome = await this.merge(document, deadline, "save");
      if (outcome === "conflict") void this.offerMerge(document);
      if (outcome === "conflict" || outcome === "no note" || !document.isDirty) return;
      // Later than this, VS Code may be writing the text from before the merge.
      const isInTime = outcome !== "overtaken" && performance.now() < deadline;
      const putTimeBack = isInTime ? allowSave(document, outcome.fileText) : undefined;
      this.retryUnlessSaved(document, putTimeBack);
    } catch (error) {
      this.report(document, error);
    }
  }

  /** VS Code refuses a save that was not allowed, and then stops saving that tab by itself. */
  private retryUnlessSaved(document: TextDocument, putTimeBack: (() => void) | undefined): void {
    const count = (this.retries.get(document)?.count ?? 0) + 1;
    const retry = () => {
      if (putTimeBack) putTimeBack();
      else if (count <= MOST_SAVE_RETRIES && document.isDirty) void document.save();
    };
    this.retries.set(document, { count, timer: setTimeout(retry, SAVE_RETRY_MS) });
  }

  private report(document: TextDocument, error: unknown): void {
    const file = workspace.asRelativePath(document.uri);
    void notify(MessageType.Error, `${file} was not merged with its file. ${messageOf(error)}`);
  }

  private async offerMerge(document: TextDocument): Promise<void> {
    if (this.warned.has(document)) return;
    this.warned.add(document);
    const file = workspace.asRelativePath(document.uri);
    const message = `Your typing in ${file} conflicts with a change to its file. A merge keeps both, between markers.`;
    const choice = await notify(MessageType.Warning, message, MERGE);
    this.warned.delete(document);
    if (choice) await this.mergeOnClick(document.uri.toString(), true);
  }
}

/**
 * VS Code refuses to save over a file that is newer than the one it loaded, and has no call to say that the change
 * was merged. So the file is dated back, provided that it still holds the text that was merged. Any later write is
 * newer again, and is not saved over. Gives the way to undo this, for a save that fails for another reason.
 */
function allowSave({ uri: { fsPath } }: TextDocument, fileText: string): (() => void) | undefined {
  const { atime, mtime } = statSync(fsPath);
  if (withLineFeeds(readFileSync(fsPath, "utf8")) !== withLineFeeds(fileText)) return undefined;
  const setTime = (time: Date | number) => {
    try {
      if (time === 0 || statSync(fsPath).mtimeMs === 0) utimesSync(fsPath, atime, time);
    } catch {
      // Only its owner may date a file. VS Code then asks, and Overwrite loses nothing.
    }
  };
  setTime(0);
  return () => setTime(mtime);
}
