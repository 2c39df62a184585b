import { isDeepStrictEqual } from "node:util";
import { ViewColumn, window, type Uri, type WebviewPanel, type WebviewPanelSerializer } from "vscode";
import type { FromReview, ReviewContent } from "../shared/page-messages";
import type { Card, CommandResult, Review } from "../shared/protocol";
import type { CodeDiffs } from "./code-diffs";
import { REVIEW_VIEW_TYPE } from "./editors";
import { Page } from "./page";
import type { Services } from "./services";
import { runChecks } from "./terminal-commands";
import { messageOf } from "./text";

/** Why the text on screen can no longer be decided on. `now` is absent when the note cannot be read. */
function whyOutdated(shown: Review, now: Review | undefined): string | undefined {
  const isForDeciding = (review?: Review) => Boolean(review?.gate ?? review?.canConfirm);
  if (!isForDeciding(shown) && !isForDeciding(now)) return undefined;
  if (isForDeciding(shown) && !isForDeciding(now)) return "This no longer waits for you.";
  if (now?.revision !== shown.revision) return "This has changed while you were reading.";
  const hasSameCode = JSON.stringify(now.code) === JSON.stringify(shown.code);
  return hasSameCode ? undefined : "Its branch has changed while you were reading.";
}

/** The one review tab of a window. After a decision it goes on to the next note that waits. */
export class ReviewPanel implements WebviewPanelSerializer<{ uri?: string } | undefined> {
  private open: { panel: WebviewPanel; page: Page<ReviewContent> } | undefined;
  private uri: string | undefined;
  /** What the user is reading. Where there is something to decide, it is replaced only at their word. */
  private shown: Review | undefined;
  private reading = 0;
  /** The user's own decision is on its way, and is no change to hold back. */
  private isDeciding = false;
  private queue: Card[] = [];
  private lastDecision: ReviewContent["lastDecision"];

  constructor(
    private readonly services: Services,
    private readonly codeDiffs: CodeDiffs,
    private readonly extensionUri: Uri,
  ) {}

  /** Without `uri`, the first note that waits. */
  show(uri?: string): void {
    this.pick(uri);
    if (this.open) {
      this.open.panel.reveal();
      return;
    }
    const options = { retainContextWhenHidden: true, enableFindWidget: true };
    this.adopt(window.createWebviewPanel(REVIEW_VIEW_TYPE, "Agent Review", ViewColumn.Active, options));
  }

  deserializeWebviewPanel(panel: WebviewPanel, state: { uri?: string } | undefined): Promise<void> {
    if (this.open) {
      panel.dispose();
    } else {
      this.uri = state?.uri;
      this.adopt(panel);
    }
    return Promise.resolve();
  }

  private pick(uri: string | undefined): void {
    this.uri = uri;
    this.shown = undefined;
    this.reading++;
    this.open?.page.refresh();
  }

  private place(): number {
    return this.queue.findIndex((card) => card.uri === this.shown?.uri);
  }

  private async load(): Promise<ReviewContent | undefined> {
    const { server, drafts } = this.services;
    const inbox = await server.inbox();
    if (!inbox) return undefined;
    this.queue = inbox.waiting;
    const { reading } = this;
    const uri = (this.uri ??= this.queue[0]?.uri);
    let problem: string | undefined;
    const failed = (error: unknown) => void (problem = messageOf(error));
    const now = uri === undefined ? undefined : await server.review(uri).catch(failed);
    if (reading !== this.reading) return this.load();

    const outdated = this.shown && whyOutdated(this.shown, now);
    if (!outdated) this.shown = now;
    return {
      review: this.shown,
      problem,
      outdated: this.isDeciding ? undefined : outdated,
      reading,
      place: this.place(),
      waiting: this.queue.length,
      remarks: uri === undefined ? [] : drafts.remarksOf(uri),
      lastDecision: this.lastDecision,
    };
  }

  private step(by: number): void {
    const from = Math.max(this.place(), by > 0 ? -1 : 0);
    this.pick(this.queue.at((from + by) % this.queue.length)?.uri);
  }

  private async decide(review: Card, move: string, reason?: string): Promise<CommandResult | undefined> {
    const place = Math.max(this.place(), 0);
    this.isDeciding = true;
    try {
      const result = await this.services.executor.makeMove(review, move, reason);
      if (!result) return undefined;
      // An answer cannot be taken back.
      this.lastDecision = review.question ? undefined : { uri: review.uri, message: result.message };
      const waiting = (await this.services.server.inbox())?.waiting ?? [];
      // A signature takes time, and the user may have turned to another note.
      if (this.shown?.uri === review.uri) this.pick((waiting[place] ?? waiting[0])?.uri);
      return result;
    } finally {
      this.isDeciding = false;
    }
  }

  private async confirm(uri: string, expectedRevision: string): Promise<void> {
    if (await this.services.executor.execute("agentNotes.confirm", { uri, expectedRevision })) this.pick(uri);
  }

  private async undo(uri: string): Promise<void> {
    if (!(await this.services.executor.execute("agentNotes.undo", { uri }))) return;
    this.lastDecision = undefined;
    this.pick(uri);
  }

  private async handle(message: FromReview): Promise<void> {
    switch (message.type) {
      case "showReview":
        this.pick(message.uri);
        return;
      case "step":
        this.step(message.by);
        return;
      case "remarksTyped": {
        const { drafts } = this.services;
        drafts.keepRemarks(message.uri, [
          ...message.remarks,
          ...drafts.remarksOf(message.uri).filter(({ path }) => path),
        ]);
        return;
      }
      case "removeLineRemark": {
        const { drafts } = this.services;
        const others = drafts.remarksOf(message.uri).filter((own) => !isDeepStrictEqual(own, message.remark));
        drafts.keepRemarks(message.uri, others);
        this.open?.page.refresh();
        return;
      }
      case "showCode":
        return this.codeDiffs.open({ uri: message.uri, sinceRejection: message.sinceRejection }, message.path);
      case "runChecks":
        return this.shown && runChecks(this.shown, this.extensionUri.fsPath);
      case "undo":
        return this.undo(message.uri);
      case "confirm":
        return this.confirm(message.uri, message.revision);
    }
  }

  private adopt(panel: WebviewPanel): void {
    const page = new Page<ReviewContent>(this.services, panel.webview, this.extensionUri, {
      name: "review",
      isVisible: () => panel.visible,
      load: () => this.load(),
      cardsOf: ({ review }) => [review],
      move: (card, move, reason) => this.decide(card, move, reason),
      handleReview: (message) => this.handle(message),
    });
    this.open = { panel, page };
    panel.onDidChangeViewState(page.refresh);
    // Remarks on lines are typed elsewhere, and the page lists them.
    const following = this.services.drafts.onDidChangeRemarks(() => !panel.active && page.refresh());
    panel.onDidDispose(() => {
      following.dispose();
      page.dispose();
      this.open = this.lastDecision = undefined;
    });
  }
}
