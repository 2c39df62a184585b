import { render, type ComponentChildren } from "preact";
import type { ToPage } from "../shared/page-messages";
import { keepingFocus, reportFocus, restoreFocus } from "./focus";
import { host, settle } from "./host";
import { Notice } from "./parts";
import { holdingWhatMoves } from "./steady";

let view: () => ComponentChildren = () => null;

let reasons: Record<string, string> = {};

/** What was typed earlier for this note, here or elsewhere. */
export function keptReason(key: string): string {
  return reasons[key] ?? "";
}

export function keepReason(key: string, text: string): void {
  reasons[key] = text;
}

export function redraw(): void {
  const root = document.querySelector("main");
  if (root) keepingFocus(() => render(view(), root));
}

function Offline() {
  return (
    <Notice action="Restart Server" message={{ type: "restartServer" }}>
      The agent-notes server is not running.
    </Notice>
  );
}

/** Draws each content that the extension sends, and tells it that the page is listening. */
export function mount(draw: (content: never) => ComponentChildren, receive?: (content: never) => void): void {
  window.addEventListener("message", ({ data }: MessageEvent<ToPage<never>>) => {
    if (data.type === "settled") settle(data.ticket, data.isMade);
    if (data.type === "show") {
      reasons = data.reasons;
      receive?.(data.content);
      view = () => draw(data.content);
    }
    if (data.type === "offline") view = Offline;
    const isFirst = !document.querySelector("[data-card]");
    holdingWhatMoves(redraw, isFirst);
    if (isFirst) restoreFocus();
  });
  window.addEventListener("focus", () => {
    restoreFocus();
    reportFocus();
  });
  document.addEventListener("focusin", reportFocus);
  host.postMessage({ type: "ready" });
}
