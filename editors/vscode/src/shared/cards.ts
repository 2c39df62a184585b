import type { Card, CheckState, Offer, Priority } from "./protocol";

export function nameOf({ id, title }: { id: string; title: string }): string {
  return `${id} ${title}`.trim();
}

/** The note's workflow, or an item's folder. */
export function boardNameOf({ kind, board }: Pick<Card, "kind" | "board">): string | undefined {
  return board && (kind === "item" ? `Items in ${board.id}` : nameOf(board));
}

/** Several workflows may each have a `T002`. */
export function fullNameOf(card: Card): string {
  const board = card.kind !== "workflow" && boardNameOf(card);
  return board ? `${board} › ${nameOf(card)}` : nameOf(card);
}

const PRIORITY_MARKS: Partial<Record<Priority, string>> = { high: "▲", low: "▽" };

/** The usual priority has none. */
export function priorityMarkOf({ priority }: Pick<Card, "priority">): string | undefined {
  return priority && PRIORITY_MARKS[priority];
}

export const CHECK_MARKS: Record<CheckState, string> = { passed: "✓", failed: "✗", notRun: "?" };

export function checksOf({ checkSummary }: Card): string | undefined {
  return checkSummary && `${CHECK_MARKS[checkSummary.state]} ${checkSummary.text}`;
}

/** What a note waits for, in a few words. */
export function gateNameOf({ gate }: Pick<Card, "gate">): string | undefined {
  if (gate === "question") return "question";
  return gate === "close" ? "ready to close" : gate && `${gate} gate`;
}

export function spoken(status: string): string {
  return status.replaceAll("_", " ");
}

/** A task without a note borrows its workflow's URI, and ids repeat across workflows: it takes both. */
export function keyOf(card: Card): string {
  return `${card.uri} ${card.id}`;
}

export function isDecision(offer: Offer): boolean {
  return offer.move === "approve" || offer.move === "reject";
}

/** The server and VS Code escape a URI differently. */
export function draftKeyOf(uri: string): string {
  return decodeURIComponent(uri);
}
