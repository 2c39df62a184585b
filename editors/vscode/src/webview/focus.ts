// A card that changes column is drawn anew, so controls are found again by `data-card` and `data-control`.

import { host } from "./host";

export function focusControl(card: string, control: string): HTMLElement | null {
  const selector = `[data-card="${CSS.escape(card)}"] [data-control="${CSS.escape(control)}"]`;
  const element = document.querySelector<HTMLElement>(selector);
  element?.focus();
  return element;
}

export function keepingFocus(update: () => void): void {
  // A page without the focus must not take it from the editor.
  const before = document.hasFocus() ? document.activeElement : null;
  const card = before?.closest<HTMLElement>("[data-card]")?.dataset.card;
  update();
  if (!(before instanceof HTMLElement) || card === undefined || document.activeElement === before) return;
  if (!focusControl(card, before.dataset.control ?? "open")) focusControl(card, "open");
}

/** A page forgets its focused element whenever the focus goes to another part of the window. */
let lastFocused: HTMLElement | undefined;

/** The arrow keys go from card to card, so a page that has the focus needs it on one. */
export function restoreFocus(): void {
  if (!document.hasFocus() || document.activeElement !== document.body) return;
  const first = document.querySelector<HTMLElement>('.card [data-control="open"]');
  (lastFocused?.isConnected ? lastFocused : first)?.focus({ preventScroll: true });
}

/** The palette's commands are about the card in focus. */
export function reportFocus(): void {
  const element = document.activeElement;
  if (element instanceof HTMLElement && element !== document.body) lastFocused = element;
  host.postMessage({ type: "focused", card: element?.closest<HTMLElement>("[data-card]")?.dataset.card });
}
