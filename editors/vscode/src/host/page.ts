import { commands, Disposable, type Uri, type Webview } from "vscode";
import { MessageType } from "vscode-languageclient/node";
import { keyOf } from "../shared/cards";
import type { FromPage, FromReview, ToPage } from "../shared/page-messages";
import type { BoardFilter, Card } from "../shared/protocol";
import { coalesced } from "./coalesced";
import { openNote } from "./editors";
import type { Services } from "./services";
import { loadPage } from "./shell";
import type { Place } from "./subject";
import { messageOf, notify } from "./text";

export interface PageSource<Content> {
  name: "board" | "agent" | "review";
  isVisible(): boolean;
  /** `undefined` while the server is not running. */
  load(): Promise<Content | undefined>;
  /** The cards that a palette command can be about. The first is meant unless another has the focus. */
  cardsOf(content: Content): (Card | undefined)[];
  boardOf?(content: Content): string | undefined;
  pickBoard?(uri: string): void;
  filter?(filter: BoardFilter): void;
  /** For a page that does more than make the move. */
  move?(card: Card, move: string, reason?: string): Promise<unknown>;
  handleReview?(message: FromReview): Promise<void>;
}

/** The extension's end of a webview: keeps it current, and carries out what the user does in it. */
export class Page<Content> implements Disposable, Place {
  readonly refresh: () => void;
  private shown: Content | undefined;
  /** The `keyOf` of the card in focus. */
  private focused: string | undefined;
  private readonly subscriptions: Disposable;

  constructor(
    private readonly services: Services,
    private readonly webview: Webview,
    extensionUri: Uri,
    private readonly source: PageSource<Content>,
  ) {
    this.refresh = coalesced(services.server.log, () => this.show());
    this.subscriptions = Disposable.from(
      services.server.onDidChange(this.refresh),
      webview.onDidReceiveMessage((message: FromPage | FromReview) => {
        this.handle(message).catch((error: unknown) => notify(MessageType.Error, messageOf(error)));
      }),
    );
    loadPage(webview, extensionUri, source.name);
  }

  card(): Card | undefined {
    const cards = this.shown === undefined ? [] : this.source.cardsOf(this.shown);
    const card = cards.find((own) => own && keyOf(own) === this.focused) ?? cards[0];
    // A task without a note borrows its workflow's URI.
    return card?.kind === "task" && card.uri === card.board?.uri ? undefined : card;
  }

  board(): string | undefined {
    return this.shown === undefined ? undefined : this.source.boardOf?.(this.shown);
  }

  dispose(): void {
    this.services.subject.leave(this);
    this.subscriptions.dispose();
  }

  private async show(): Promise<void> {
    if (!this.source.isVisible()) return;
    const content = await this.source.load();
    const reasons = this.services.drafts.reasons();
    this.shown = content;
    await this.post(content === undefined ? { type: "offline" } : { type: "show", content, reasons });
  }

  private post(message: ToPage<Content>): Thenable<boolean> {
    return this.webview.postMessage(message);
  }

  private async handle(message: FromPage | FromReview): Promise<void> {
    switch (message.type) {
      case "ready":
        this.refresh();
        break;
      case "open":
        await openNote(message.uri, message.line);
        break;
      case "move": {
        const { card, move, reason, ticket } = message;
        const made = await (this.source.move?.(card, move, reason) ??
          this.services.executor.makeMove(card, move, reason));
        await this.post({ type: "settled", ticket, isMade: made !== undefined });
        break;
      }
      case "reasonTyped":
        this.services.drafts.keepReason(message.uri, message.text);
        break;
      case "focused":
        this.focused = message.card;
        this.services.subject.point(this);
        break;
      case "pickBoard":
        this.source.pickBoard?.(message.uri);
        break;
      case "filter":
        this.source.filter?.(message.filter);
        this.refresh();
        break;
      case "review":
      case "archive":
      case "unarchive":
        await commands.executeCommand(`agentNotes.${message.type}Note`, { card: message.card });
        break;
      case "createWorkflow":
      case "restartServer":
        await commands.executeCommand(`agentNotes.${message.type}`);
        break;
      default:
        await this.source.handleReview?.(message);
    }
  }
}
