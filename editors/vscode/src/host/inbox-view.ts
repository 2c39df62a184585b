import { setTimeout as pause } from "node:timers/promises";
import {
  commands,
  Disposable,
  EventEmitter,
  StatusBarAlignment,
  window,
  type TreeDataProvider,
  type TreeItem,
} from "vscode";
import { keyOf } from "../shared/cards";
import type { Card, Inbox } from "../shared/protocol";
import { coalesced } from "./coalesced";
import { windowCaughtUp } from "./edits";
import { treeOf, updateCards, type InboxRow } from "./inbox-tree";
import { announceNewDecisions } from "./new-decisions";
import type { Services } from "./services";
import type { Place } from "./subject";

const LONGEST_DRAWING_MS = 1000;

/** The inbox across workflows, with its count of decisions on the view's icon and in the status bar. */
export class InboxView implements TreeDataProvider<InboxRow>, Disposable, Place {
  private readonly changed = new EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = window.createTreeView("agentNotes.inbox", { treeDataProvider: this });
  private readonly status = window.createStatusBarItem("agentNotes.waiting", StatusBarAlignment.Left);
  private readonly subscriptions: Disposable;
  private inbox: Inbox | undefined;

  private rows: InboxRow[] = [];
  /** The `keyOf` of the card on the row that has the focus. */
  private focused: string | undefined;
  private wasDrawn = false;
  private onDrawn: (() => void) | undefined;
  private selected: readonly InboxRow[] = [];

  constructor(private readonly services: Services) {
    const { server } = services;
    this.status.name = "Agent Notes: decisions waiting";
    this.status.tooltip = "Show the inbox";
    this.status.command = "agentNotes.showInbox";
    this.subscriptions = Disposable.from(
      server.onDidChange(coalesced(server.log, () => this.refresh())),
      this.view.onDidChangeSelection(({ selection }) => this.followSelection(selection)),
      this.view,
      this.status,
      this.changed,
    );
  }

  getChildren(parent?: InboxRow): InboxRow[] {
    if (parent) {
      this.wasDrawn = true;
      this.onDrawn?.();
    }
    return parent?.children ?? this.rows;
  }

  getParent(row: InboxRow): InboxRow | undefined {
    return row.parent;
  }

  getTreeItem(row: InboxRow): TreeItem {
    return row.item;
  }

  card(): Card | undefined {
    const { waiting = [], stuck = [], inProgress = [], unmerged = [], ready = [] } = this.inbox ?? {};
    return [...waiting, ...stuck, ...inProgress, ...unmerged, ...ready].find((card) => keyOf(card) === this.focused);
  }

  async focus(): Promise<void> {
    this.services.subject.point(this);
    const firstRows = this.wasDrawn ? undefined : new Promise<void>((resolve) => (this.onDrawn = resolve));
    await commands.executeCommand("agentNotes.inbox.focus");
    if (!firstRows) return;
    // A tree without rows cannot take the focus, and the first time it has none yet.
    await Promise.race([firstRows, pause(LONGEST_DRAWING_MS)]);
    await windowCaughtUp();
    await commands.executeCommand("agentNotes.inbox.focus");
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** VS Code tells only of the selection. So package.json makes each arrow key select its row for an instant. */
  private followSelection(selection: readonly InboxRow[]): void {
    const added = selection.find((row) => !this.selected.some(({ item }) => item.id === row.item.id));
    this.selected = selection;
    if (!added) return;
    this.focused = added.card && keyOf(added.card);
    this.services.subject.point(this);
  }

  private async refresh(): Promise<void> {
    const inbox = await this.services.server.inbox();
    if (this.inbox && inbox) void announceNewDecisions(this.inbox.waiting, inbox.waiting);
    this.inbox = inbox;
    const rows = treeOf(inbox);
    // VS Code drops a click that comes while the tree is redrawn, so a write that changes no row redraws nothing.
    if (!updateCards(this.rows, rows)) {
      this.rows = rows;
      this.changed.fire();
    }
    this.showCount(inbox?.waiting.length ?? 0);
    await commands.executeCommand("setContext", "agentNotes.server", inbox ? "running" : "stopped");
  }

  private showCount(count: number): void {
    const words = `${count} ${count === 1 ? "decision" : "decisions"} waiting`;
    this.view.badge = { value: count, tooltip: words };
    this.status.text = `$(bell-dot) ${words}`;
    if (count > 0) this.status.show();
    else this.status.hide();
  }
}
