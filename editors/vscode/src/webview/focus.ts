// A card that changes column is drawn anew, so controls are found again by `data-card` and `data-control`.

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
  const caret = before instanceof HTMLTextAreaElement && ([before.selectionStart, before.selectionEnd] as const);
  update();
  if (!(before instanceof HTMLElement) || card === undefined || document.activeElement === before) return;
  const after = focusControl(card, before.dataset.control ?? "open") ?? focusControl(card, "open");
  if (caret && after instanceof HTMLTextAreaElement) after.setSelectionRange(...caret);
}
