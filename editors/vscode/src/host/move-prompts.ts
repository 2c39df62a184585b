// The palette's and the inbox's ways to move a note. From the palette, nothing moves before its name has been shown.

import { MessageType } from "vscode-languageclient/node";
import { fullNameOf, keyOf, spoken } from "../shared/cards";
import type { Card } from "../shared/protocol";
import { pickNote } from "./pickers";
import { pickOne } from "./questions";
import type { Services } from "./services";
import { notify, withoutIcons } from "./text";

/** What waits, with the note in focus first. */
export async function pickWaiting({ server, subject }: Services, title: string): Promise<Card | undefined> {
  const [meant, inbox] = await Promise.all([subject.card(), server.inbox()]);
  const first = meant?.gate ? [meant] : [];
  const others = inbox?.waiting.filter((card) => !first.map(keyOf).includes(keyOf(card))) ?? [];
  return pickNote(title, [...first, ...others], "No decision is waiting.");
}

export async function pickQuestion({ server, subject }: Services): Promise<Card | undefined> {
  const meant = await subject.card();
  if (meant?.question) return meant;
  const asked = (await server.inbox())?.waiting.filter((card) => card.question) ?? [];
  return pickNote("Answer", asked, "No question is waiting.");
}

async function pickMovable({ server }: Services): Promise<Card | undefined> {
  const inbox = await server.inbox();
  const cards = inbox ? [...inbox.waiting, ...inbox.stuck, ...inbox.inProgress, ...inbox.ready] : [];
  return pickNote("Advance", cards, "Open an agent note to advance it.");
}

export async function advance(services: Services, given?: Card): Promise<void> {
  const card = given ?? (await services.subject.card()) ?? (await pickMovable(services));
  if (!card) return;
  if (card.moves.length === 0) {
    void notify(MessageType.Info, card.fault ?? `${fullNameOf(card)} has no moves from ${spoken(card.status)}.`);
    return;
  }
  const offers = card.moves.toSorted((a, b) => Number(Boolean(a.heldBack)) - Number(Boolean(b.heldBack)));
  const choices = offers.map(({ move, title, to, heldBack }) => ({
    move,
    label: heldBack ? `$(lock) ${title}` : title,
    description: `→ ${spoken(to)}`,
    detail: heldBack && withoutIcons(heldBack),
  }));
  const title = `${fullNameOf(card)} is ${spoken(card.status)}`;
  const choice = await pickOne(choices, { title });
  if (choice) await services.executor.makeMove(card, choice.move);
}
