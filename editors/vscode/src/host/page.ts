import { randomUUID } from "node:crypto";
import { commands, Disposable, Uri, type Webview } from "vscode";
import { MessageType } from "vscode-languageclient/node";
import type { FromPage, ToPage } from "../shared/page-messages";
import { coalesced } from "./coalesced";
import { openNote } from "./editors";
import { makeMove } from "./execute";
import type { Server } from "./server";
import { messageOf, notify } from "./text";

export interface PageSource<Content> {
  name: "board" | "agent";
  isVisible(): boolean;
  /** `undefined` while the server is not running. */
  load(): Promise<Content | undefined>;
  pickBoard?(uri: string): void;
}

/** No note text goes into this HTML: it arrives by message, and is rendered as text nodes. */
function shell(webview: Webview, assets: Uri, name: string): string {
  const nonce = randomUUID();
  const asset = (file: string) => webview.asWebviewUri(Uri.joinPath(assets, file)).toString();
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'`;
  return `<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="${policy}">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <link rel="stylesheet" nonce="${nonce}" href="${asset(`${name}.css`)}">
</head>
<body><main></main><script nonce="${nonce}" src="${asset(`${name}.js`)}"></script></body>
</html>`;
}

/** The extension's end of a webview: keeps it current, and carries out what the user does in it. */
export class Page<Content> implements Disposable {
  readonly refresh: () => void;
  private readonly subscriptions: Disposable;

  constructor(
    private readonly server: Server,
    private readonly webview: Webview,
    extensionUri: Uri,
    private readonly source: PageSource<Content>,
  ) {
    this.refresh = coalesced(server.log, () => this.show());
    this.subscriptions = Disposable.from(
      server.onDidChange(this.refresh),
      webview.onDidReceiveMessage((message: FromPage) => {
        this.handle(message).catch((error: unknown) => notify(MessageType.Error, messageOf(error)));
      }),
    );
    const assets = Uri.joinPath(extensionUri, "dist");
    webview.options = { enableScripts: true, localResourceRoots: [assets] };
    webview.html = shell(webview, assets, source.name);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async show(): Promise<void> {
    if (!this.source.isVisible()) return;
    const content = await this.source.load();
    await this.post(content === undefined ? { type: "offline" } : { type: "show", content });
  }

  private post(message: ToPage<Content>): Thenable<boolean> {
    return this.webview.postMessage(message);
  }

  private async handle(message: FromPage): Promise<void> {
    switch (message.type) {
      case "ready":
        this.refresh();
        break;
      case "open":
        await openNote(message.uri, message.line);
        break;
      case "move": {
        const result = await makeMove(this.server, message.card, message.move, message.reason);
        await this.post({ type: "settled", ticket: message.ticket, accepted: result !== undefined });
        break;
      }
      case "pickBoard":
        this.source.pickBoard?.(message.uri);
        break;
      case "createWorkflow":
      case "restartServer":
        await commands.executeCommand(`agentNotes.${message.type}`);
    }
  }
}
