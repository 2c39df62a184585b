// The inbox as a tree: trays, the workflows in each, and their notes.

import { ThemeColor, ThemeIcon, TreeItem, TreeItemCollapsibleState, Uri, workspace } from "vscode";
import { boardNameOf, checksOf, fullNameOf, gateNameOf, keyOf, nameOf, priorityMarkOf, spoken } from "../shared/cards";
import { localTime } from "../shared/time";
import type { Card, Inbox } from "../shared/protocol";

const TRAYS = {
  waiting: { label: "Waiting for you", icon: "bell-dot", color: "editorWarning.foreground" },
  stuck: { label: "Stuck", icon: "error", color: "editorError.foreground" },
  inProgress: { label: "In progress", icon: "sync", color: "descriptionForeground" },
  unmerged: { label: "Approved, not merged", icon: "git-merge", color: "charts.green" },
  ready: { label: "Ready to start", icon: "play-circle", color: "charts.blue" },
};

type Tray = keyof typeof TRAYS;

export interface InboxRow {
  item: TreeItem;
  parent?: InboxRow;
  children: InboxRow[];
  /** Absent on a tray and on a workflow's heading. */
  card?: Card;
}

function cardItem(tray: Tray, card: Card): TreeItem {
  const item = new TreeItem([priorityMarkOf(card), nameOf(card)].filter(Boolean).join(" "));
  const reason = card.rejection?.reason;
  item.id = `${tray} ${keyOf(card)}`;
  item.description = [
    checksOf(card),
    card.resubmitted && "resubmitted",
    gateNameOf(card) ?? card.progress?.agent ?? spoken(card.status),
    (card.question?.text ?? card.blockedReason)?.split("\n")[0],
    !card.gate && card.progress && `since ${localTime(card.progress.since)}`,
    card.command,
    card.claimExpired && "claim expired",
    !card.resubmitted && reason?.split("\n")[0],
  ]
    .filter(Boolean)
    .join(" · ");
  const file = workspace.asRelativePath(Uri.parse(card.uri));
  // A string, unlike a MarkdownString, is shown as it is.
  const priority = card.priority && `Priority: ${card.priority}`;
  item.tooltip = [
    fullNameOf(card),
    priority,
    checksOf(card),
    card.command,
    card.question?.text,
    card.blockedReason,
    card.progress?.agent ?? card.owner,
    card.progress?.branch && `On ${card.progress.branch}`,
    reason && `Rejected: ${reason}`,
    card.fault,
    file,
  ]
    .filter(Boolean)
    .join("\n");
  // A narrow side bar cuts the description off.
  const { icon, color } = card.checkSummary?.state === "failed" ? TRAYS.stuck : TRAYS[tray];
  item.iconPath = new ThemeIcon(card.question ? "question" : icon, new ThemeColor(color));
  item.contextValue = tray;
  item.command =
    card.gate || tray === "unmerged"
      ? { command: "agentNotes.reviewNote", title: "Review", arguments: [{ card }] }
      : { command: "agentNotes.openNote", title: "Open", arguments: [card.uri] };
  return item;
}

function heading(id: string, label: string, parent?: InboxRow): InboxRow {
  const item = new TreeItem(label, TreeItemCollapsibleState.Expanded);
  item.id = id;
  return { item, parent, children: [] };
}

function trayRow(tray: Tray, cards: Card[]): InboxRow {
  const row = heading(tray, TRAYS[tray].label);
  row.item.description = String(cards.length);
  const groups = new Map<string, InboxRow>();
  for (const card of cards) {
    const id = `${tray} in ${card.board?.uri ?? ""}`;
    const group = groups.get(id) ?? heading(id, boardNameOf(card) ?? "No workflow", row);
    groups.set(id, group);
    group.children.push({ item: cardItem(tray, card), parent: group, children: [], card });
  }
  row.children = [...groups.values()];
  return row;
}

export function treeOf(inbox: Inbox | undefined): InboxRow[] {
  if (!inbox) return [];
  const trays = (Object.keys(TRAYS) as Tray[]).filter((tray) => inbox[tray].length > 0);
  return trays.map((tray) => trayRow(tray, inbox[tray]));
}

/** The rows of notes, from top to bottom. */
function notesIn(rows: InboxRow[]): InboxRow[] {
  return rows.flatMap((row) => (row.card ? [row] : notesIn(row.children)));
}

function lookOf({ item, children }: InboxRow): unknown {
  return [item.id, item.label, item.description, item.tooltip, item.command?.command, children.map(lookOf)];
}

/** If both trees look the same, gives the rows of `shown` the newer cards. */
export function updateCards(shown: InboxRow[], newer: InboxRow[]): boolean {
  if (JSON.stringify(shown.map(lookOf)) !== JSON.stringify(newer.map(lookOf))) return false;
  const cards = notesIn(newer);
  notesIn(shown).forEach((row, at) => (row.card = cards[at]?.card));
  return true;
}
