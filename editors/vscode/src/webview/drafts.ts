// Decisions in progress. They live outside the drawn page, so that live updates leave them alone.

import { keyOf } from "../shared/cards";
import type { Card } from "../shared/protocol";
import { focusControl } from "./focus";
import { requestMove } from "./host";
import { redraw } from "./mount";

export interface Draft {
  step: "menu" | "reason";
  /** The card when the user began; the move is refused if the note has changed since. */
  seen: Card;
  reason: string;
}

const drafts = new Map<string, Draft>();
const sending = new Set<string>();
/** The reasons of refused rejections, offered again so that nobody types one twice. */
const unsent = new Map<string, string>();

export function draftOf(card: Card): Draft | undefined {
  return drafts.get(keyOf(card));
}

export function isSending(card: Card): boolean {
  return sending.has(keyOf(card));
}

export function begin(card: Card, step: Draft["step"]): void {
  const key = keyOf(card);
  if (drafts.get(key)?.step !== step) drafts.set(key, { step, seen: card, reason: unsent.get(key) ?? "" });
  redraw();
  focusControl(key, step);
}

export function abandon(card: Card): void {
  const key = keyOf(card);
  const step = drafts.get(key)?.step;
  drafts.delete(key);
  redraw();
  focusControl(key, step === "menu" ? "menu" : "move reject");
}

export async function send(seen: Card, move: string, reason?: string): Promise<void> {
  const key = keyOf(seen);
  if (sending.has(key)) return;
  sending.add(key);
  drafts.delete(key);
  // Off the button, so that a second Enter cannot approve the next gate unseen.
  focusControl(key, "open");
  redraw();
  if (await requestMove(seen, move, reason)) unsent.delete(key);
  else if (reason) unsent.set(key, reason);
  sending.delete(key);
  redraw();
}
