// What a webview and the extension say to each other.

import type { Card } from "./protocol";

export type FromPage =
  | { type: "ready" }
  | { type: "open"; uri: string; line?: number }
  | { type: "move"; ticket: number; card: Card; move: string; reason?: string }
  | { type: "pickBoard"; uri: string }
  | { type: "createWorkflow" }
  | { type: "restartServer" };

export type ToPage<Content> =
  { type: "show"; content: Content } | { type: "offline" } | { type: "settled"; ticket: number; accepted: boolean };
