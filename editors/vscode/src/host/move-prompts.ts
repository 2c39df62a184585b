// The palette's and the inbox's ways to move a note.

import { window } from "vscode";
import { MessageType } from "vscode-languageclient/node";
import { nameOf } from "../shared/cards";
import type { Card } from "../shared/protocol";
import { currentNote } from "./agent-view";
import { makeMove } from "./execute";
import { pickNote } from "./pickers";
import type { Server } from "./server";
import { notify, withoutIcons } from "./text";

async function cardToDecide(server: Server, title: string): Promise<Card | undefined> {
  // A note that is merely on screen is not decided on without being picked.
  const note = window.activeTextEditor?.document.uri.scheme === "file" ? await currentNote(server) : undefined;
  if (note?.gate) return note;
  return pickNote(title, (await server.inbox())?.waiting ?? [], "No decision is waiting.");
}

export async function decide(server: Server, move: "approve" | "reject", given?: Card): Promise<void> {
  const card = given ?? (await cardToDecide(server, move === "approve" ? "Approve" : "Reject"));
  if (card) await makeMove(server, card, move);
}

export async function advance(server: Server, given?: Card): Promise<void> {
  const card = given ?? (await currentNote(server));
  if (!card?.moves.length) {
    const why = card && (card.fault ?? `${nameOf(card)} has no moves from ${card.status}.`);
    void notify(MessageType.Info, why ?? "Open an agent note to advance it.");
    return;
  }
  const offers = card.moves.toSorted((a, b) => Number(Boolean(a.heldBack)) - Number(Boolean(b.heldBack)));
  const choices = offers.map(({ move, title, heldBack }) => ({
    move,
    label: heldBack ? `$(lock) ${title}` : title,
    detail: heldBack && withoutIcons(heldBack),
  }));
  const choice = await window.showQuickPick(choices, { title: `${nameOf(card)} is ${card.status}` });
  if (choice) await makeMove(server, card, choice.move);
}
