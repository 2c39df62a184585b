// Remarks on lines of the code's difference, as comments in VS Code's diff editor. They go with the next decision.

import { CommentMode, comments, CommentThreadCollapsibleState, commands, Disposable, Range, workspace } from "vscode";
import type { CommentReply, CommentThread, TextDocument, Uri } from "vscode";
import type { Remark } from "../shared/protocol";
import { submittedFileOf } from "./code-diffs";
import type { Drafts } from "./drafts";

export class LineRemarks implements Disposable {
  private readonly controller = comments.createCommentController("agentNotes", "Agent Notes");
  /** By document, line and text. Those that are still being typed are VS Code's. */
  private readonly threads = new Map<string, CommentThread>();
  private readonly subscriptions: Disposable;

  constructor(private readonly drafts: Drafts) {
    this.controller.options = { prompt: "Remark on this line", placeHolder: "It goes to the agent with your decision" };
    this.controller.commentingRangeProvider = {
      provideCommentingRanges: ({ uri, lineCount }) => (submittedFileOf(uri) ? [new Range(0, 0, lineCount - 1, 0)] : []),
    };
    this.subscriptions = Disposable.from(
      this.controller,
      drafts.onDidChangeRemarks(() => this.draw()),
      workspace.onDidOpenTextDocument(({ uri }) => submittedFileOf(uri) && this.draw()),
      commands.registerCommand("agentNotes.keepLineRemark", ({ thread, text }: CommentReply) => this.set(thread, text)),
      commands.registerCommand("agentNotes.removeLineRemark", (thread: CommentThread) => this.set(thread, "")),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** A line can have several remarks. An empty text takes away the one that the thread shows. */
  private set(thread: CommentThread, text: string): void {
    const file = submittedFileOf(thread.uri);
    if (!file) return;
    const remark = { path: file.path, line: (thread.range?.end.line ?? 0) + 1, text };
    const isShown = (own: Remark) => this.threads.get(keyOf(thread.uri, own)) === thread;
    const others = this.drafts.remarksOf(file.note).filter((own) => !isShown(own));
    if (thread.comments.length === 0) thread.dispose();
    this.drafts.keepRemarks(file.note, [...others, remark]);
  }

  private draw(): void {
    const wanted = new Map(workspace.textDocuments.flatMap((document) => this.remarksIn(document)));
    for (const [key, thread] of this.threads) {
      if (wanted.has(key)) continue;
      thread.dispose();
      this.threads.delete(key);
    }
    for (const [key, { uri, remark }] of wanted) {
      if (!this.threads.has(key)) this.threads.set(key, this.threadFor(uri, remark));
    }
  }

  private remarksIn({ uri }: TextDocument): [string, { uri: Uri; remark: Remark }][] {
    const file = submittedFileOf(uri);
    const remarks = file ? this.drafts.remarksOf(file.note).filter(({ path }) => path === file.path) : [];
    return remarks.map((remark) => [keyOf(uri, remark), { uri, remark }]);
  }

  private threadFor(uri: Uri, { line = 1, text }: Remark): CommentThread {
    // A string, unlike a MarkdownString, is shown as it is.
    const comment = { body: text, mode: CommentMode.Preview, author: { name: "You" } };
    const thread = this.controller.createCommentThread(uri, new Range(line - 1, 0, line - 1, 0), [comment]);
    thread.label = "It goes to the agent with your decision";
    thread.canReply = false;
    thread.collapsibleState = CommentThreadCollapsibleState.Expanded;
    return thread;
  }
}

function keyOf(document: Uri, { path, line, text }: Remark): string {
  return JSON.stringify([document.toString(), path, line, text]);
}
