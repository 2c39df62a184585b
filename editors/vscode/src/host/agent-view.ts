import { commands, Disposable, window, type Uri, type WebviewView, type WebviewViewProvider } from "vscode";
import type { Context } from "../shared/protocol";
import { coalesced } from "./coalesced";
import { currentNote } from "./current-note";
import { Page } from "./page";
import type { Services } from "./services";

/** The Agent panel, which exists only while the current document is an agent note. */
export class AgentView implements WebviewViewProvider, Disposable {
  private note: Context | null = null;
  private page: Page<Context | null> | undefined;
  private readonly subscriptions: Disposable;

  constructor(
    private readonly services: Services,
    private readonly extensionUri: Uri,
  ) {
    const { server } = services;
    const follow = coalesced(server.log, () => this.follow());
    this.subscriptions = Disposable.from(
      server.onDidChange(follow),
      window.onDidChangeActiveTextEditor(follow),
      window.onDidChangeVisibleTextEditors(follow),
      window.registerWebviewViewProvider("agentNotes.agent", this, {
        webviewOptions: { retainContextWhenHidden: true },
      }),
    );
  }

  resolveWebviewView(view: WebviewView): void {
    const page = new Page<Context | null>(this.services, view.webview, this.extensionUri, {
      name: "agent",
      isVisible: () => view.visible,
      load: () => Promise.resolve(this.note),
      cardsOf: (note) => [note ?? undefined],
    });
    this.page = page;
    view.onDidChangeVisibility(page.refresh);
    view.onDidDispose(() => {
      page.dispose();
      if (this.page === page) this.page = undefined;
    });
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async follow(): Promise<void> {
    this.note = (await currentNote(this.services.server)) ?? null;
    await commands.executeCommand("setContext", "agentNotes.hasActiveNote", this.note !== null);
    this.page?.refresh();
  }
}
