import { ViewColumn, window, type Uri, type WebviewPanel, type WebviewPanelSerializer } from "vscode";
import type { BoardContent, BoardState } from "../shared/page-messages";
import type { BoardFilter } from "../shared/protocol";
import { BOARD_VIEW_TYPE } from "./editors";
import { Page } from "./page";
import type { Services } from "./services";

/** The one board tab of a window. */
export class BoardPanel implements WebviewPanelSerializer<BoardState | undefined> {
  private open: { panel: WebviewPanel; page: Page<BoardContent> } | undefined;
  private uri: string | undefined;
  private filter: BoardFilter = {};

  constructor(
    private readonly services: Services,
    private readonly extensionUri: Uri,
  ) {}

  /** Shows the board that the note at `uri` belongs to; without one, the board last shown. */
  show(uri?: string): void {
    this.pick(uri ?? this.uri);
    if (this.open) {
      this.open.panel.reveal();
      return;
    }
    const column = window.activeTextEditor ? ViewColumn.Beside : ViewColumn.Active;
    // Retained, so that the focus and the scrolling survive a look at another tab.
    const options = { retainContextWhenHidden: true, enableFindWidget: true };
    this.adopt(window.createWebviewPanel(BOARD_VIEW_TYPE, "Agent Board", column, options));
  }

  deserializeWebviewPanel(panel: WebviewPanel, state: BoardState | undefined): Promise<void> {
    if (this.open) {
      panel.dispose();
    } else {
      this.uri = state?.uri;
      this.filter = state?.filter ?? {};
      this.adopt(panel);
    }
    return Promise.resolve();
  }

  private pick(uri: string | undefined): void {
    this.uri = uri;
    this.open?.page.refresh();
  }

  private async load(): Promise<BoardContent | undefined> {
    const { uri: asked, filter } = this;
    const answer = await this.services.server.boards(asked, { filter });
    // Pinned, or the server's choice of "a board with a decision waiting" would change after each decision.
    if (this.uri === asked) this.uri = answer?.board?.uri ?? asked;
    return answer && { ...answer, filter };
  }

  private adopt(panel: WebviewPanel): void {
    const page = new Page<BoardContent>(this.services, panel.webview, this.extensionUri, {
      name: "board",
      isVisible: () => panel.visible,
      load: () => this.load(),
      cardsOf: ({ board }) => [
        board?.workflow,
        ...(board?.runs ?? []),
        ...(board?.columns.flatMap((own) => own.cards) ?? []),
      ],
      boardOf: ({ board }) => board?.uri,
      pickBoard: (uri) => this.pick(uri),
      filter: (filter) => (this.filter = filter),
    });
    this.open = { panel, page };
    panel.onDidChangeViewState(page.refresh);
    panel.onDidDispose(() => {
      page.dispose();
      this.open = undefined;
      this.filter = {};
    });
  }
}
