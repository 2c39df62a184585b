// Moves in progress. They live outside the drawn page, so that live updates leave them alone.

import { keyOf } from "../shared/cards";
import type { Card } from "../shared/protocol";
import { focusControl } from "./focus";
import { requestMove } from "./host";
import { redraw } from "./mount";

/** Each card as it was when its list of moves was opened; a move is refused if the note has changed since. */
const menus = new Map<string, Card>();
const sending = new Set<string>();

export function menuOf(card: Card): Card | undefined {
  return menus.get(keyOf(card));
}

export function isSending(card: Card): boolean {
  return sending.has(keyOf(card));
}

export function toggleMenu(card: Card): void {
  const key = keyOf(card);
  if (!menus.delete(key)) menus.set(key, card);
  redraw();
  focusControl(key, "menu");
}

export async function send(seen: Card, move: string, words?: string): Promise<void> {
  const key = keyOf(seen);
  if (sending.has(key)) return;
  menus.delete(key);
  // Off the button, so that a second Enter cannot approve the next gate unseen.
  focusControl(key, "open");
  sending.add(key);
  redraw();
  await requestMove(seen, move, words);
  sending.delete(key);
  redraw();
}
