import type { FromPage, FromReview } from "../shared/page-messages";
import type { Card } from "../shared/protocol";

declare function acquireVsCodeApi(): {
  postMessage(message: FromPage | FromReview): void;
  setState(state: unknown): void;
};

export const host = acquireVsCodeApi();

const awaited = new Map<number, (isMade: boolean) => void>();
let lastTicket = 0;

/** Resolves to whether the move was made. The extension tells the user why it was not. */
export function requestMove(card: Card, move: string, reason?: string): Promise<boolean> {
  const ticket = ++lastTicket;
  host.postMessage({ type: "move", ticket, card, move, reason });
  return new Promise((resolve) => awaited.set(ticket, resolve));
}

export function settle(ticket: number, isMade: boolean): void {
  awaited.get(ticket)?.(isMade);
  awaited.delete(ticket);
}
