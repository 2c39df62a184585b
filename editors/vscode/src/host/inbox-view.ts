import {
  commands,
  Disposable,
  EventEmitter,
  StatusBarAlignment,
  ThemeColor,
  ThemeIcon,
  TreeItem,
  TreeItemCollapsibleState,
  Uri,
  window,
  workspace,
  type TreeDataProvider,
} from "vscode";
import { keyOf, nameOf } from "../shared/cards";
import type { Card, Inbox } from "../shared/protocol";
import { coalesced } from "./coalesced";
import type { Server } from "./server";

const TRAYS = {
  waiting: { label: "Waiting for you", icon: "bell-dot", color: "editorWarning.foreground" },
  stuck: { label: "Stuck", icon: "error", color: "editorError.foreground" },
  ready: { label: "Ready to start", icon: "play-circle", color: "charts.blue" },
};

type Tray = keyof Inbox;

export interface InboxRow {
  tray: Tray;
  card: Card;
}

function rowItem({ tray, card }: InboxRow): TreeItem {
  const item = new TreeItem(nameOf(card));
  const standing = card.gate ? `${card.gate} gate` : card.status;
  item.id = `${tray} ${keyOf(card)}`;
  item.description = [card.kind !== "workflow" && card.workflowId, standing].filter(Boolean).join(" · ");
  // A string, unlike a MarkdownString, is shown as it is.
  item.tooltip = [nameOf(card), card.owner, card.fault, workspace.asRelativePath(Uri.parse(card.uri))]
    .filter(Boolean)
    .join("\n");
  item.iconPath = new ThemeIcon(TRAYS[tray].icon, new ThemeColor(TRAYS[tray].color));
  item.contextValue = tray;
  item.command = { command: "agentNotes.openNote", title: "Open", arguments: [card.uri] };
  return item;
}

/** The inbox across workflows, with its count of decisions on the view's icon and in the status bar. */
export class InboxView implements TreeDataProvider<Tray | InboxRow>, Disposable {
  private readonly changed = new EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = window.createTreeView("agentNotes.inbox", { treeDataProvider: this });
  private readonly status = window.createStatusBarItem("agentNotes.waiting", StatusBarAlignment.Left);
  private readonly subscriptions: Disposable;
  private inbox: Inbox | undefined;

  constructor(private readonly server: Server) {
    this.status.name = "Agent Notes: decisions waiting";
    this.status.tooltip = "Show the inbox";
    this.status.command = "agentNotes.showInbox";
    const following = server.onDidChange(coalesced(server.log, () => this.refresh()));
    this.subscriptions = Disposable.from(following, this.view, this.status, this.changed);
  }

  getChildren(parent?: Tray | InboxRow): (Tray | InboxRow)[] {
    if (parent === undefined) return (Object.keys(TRAYS) as Tray[]).filter((tray) => this.cardsIn(tray).length > 0);
    return typeof parent === "string" ? this.cardsIn(parent).map((card) => ({ tray: parent, card })) : [];
  }

  getTreeItem(element: Tray | InboxRow): TreeItem {
    if (typeof element !== "string") return rowItem(element);
    const item = new TreeItem(TRAYS[element].label, TreeItemCollapsibleState.Expanded);
    item.id = element;
    item.description = String(this.cardsIn(element).length);
    return item;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private cardsIn(tray: Tray): Card[] {
    return this.inbox?.[tray] ?? [];
  }

  private async refresh(): Promise<void> {
    const before = JSON.stringify(this.inbox);
    this.inbox = await this.server.inbox();
    if (JSON.stringify(this.inbox) !== before) this.changed.fire();
    this.showCount(this.cardsIn("waiting").length);
    await commands.executeCommand("setContext", "agentNotes.server", this.inbox ? "running" : "stopped");
  }

  private showCount(count: number): void {
    const words = `${count} ${count === 1 ? "decision" : "decisions"} waiting`;
    this.view.badge = { value: count, tooltip: words };
    this.status.text = `$(bell-dot) ${words}`;
    if (count > 0) this.status.show();
    else this.status.hide();
  }
}
