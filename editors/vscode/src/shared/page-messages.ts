// What a webview and the extension say to each other.

import type { BoardFilter, Boards, Card, Remark, Review } from "./protocol";

export type FromPage =
  | { type: "ready" }
  | { type: "open"; uri: string; line?: number }
  | { type: "move"; ticket: number; card: Card; move: string; reason?: string }
  | { type: "reasonTyped"; uri: string; text: string }
  | { type: "focused"; card?: string }
  | { type: "pickBoard"; uri: string }
  | { type: "filter"; filter: BoardFilter }
  | { type: "review" | "archive" | "unarchive"; card: Card }
  | { type: "createWorkflow" }
  | { type: "restartServer" };

export type FromReview =
  | { type: "showReview"; uri: string }
  | { type: "step"; by: number }
  | { type: "remarksTyped"; uri: string; remarks: Remark[] }
  | { type: "removeLineRemark"; uri: string; remark: Remark }
  | { type: "showCode"; uri: string; sinceRejection: boolean; path?: string }
  | { type: "runChecks" }
  | { type: "undo"; uri: string }
  | { type: "confirm"; uri: string; revision: string };

export interface BoardContent extends Boards {
  filter: BoardFilter;
}

/** What the board's tab keeps for when the window reloads. */
export interface BoardState {
  uri?: string;
  filter?: BoardFilter;
}

export interface ReviewContent {
  /** Absent when nothing waits, or with a `problem`. */
  review?: Review;
  problem?: string;
  /** What has happened since `review` was read. No decision is taken until it is shown anew. */
  outdated?: string;
  /** Counts the times that a note was chosen. Within one, the page is ahead of the extension's remarks. */
  reading: number;
  /** Among those that wait, from zero; -1 when it does not wait. */
  place: number;
  waiting: number;
  remarks: Remark[];
  lastDecision?: { uri: string; message: string };
}

export type ToPage<Content> =
  | { type: "show"; content: Content; reasons: Record<string, string> }
  | { type: "offline" }
  | { type: "settled"; ticket: number; isMade: boolean };
