import type { Card, Offer } from "./protocol";

export function nameOf({ id, title }: { id: string; title: string }): string {
  return `${id} ${title}`.trim();
}

/** A task without a note borrows its workflow's URI, and ids repeat across workflows: it takes both. */
export function keyOf(card: Card): string {
  return `${card.uri} ${card.id}`;
}

export function isDecision(offer: Offer): boolean {
  return offer.move === "approve" || offer.move === "reject";
}
