// A button that an update has just moved or put there is not the one that the pointer was aimed at.

/** Nobody reads a button and clicks it in less. */
export const GLANCE_MS = 500;

/** When each card's buttons may be used again, by `data-card`. */
const steadyAt = new Map<string, number>();

export function isSteady(card: string): boolean {
  return performance.now() >= (steadyAt.get(card) ?? 0);
}

/** For each card, its moves and where they are, however the page is scrolled. */
function places(): Map<string, string> {
  const found = new Map<string, string>();
  for (const button of document.querySelectorAll<HTMLElement>('[data-control^="move "]')) {
    const card = button.closest<HTMLElement>("[data-card]")?.dataset.card ?? "";
    found.set(card, `${found.get(card) ?? ""} ${button.dataset.control} ${button.offsetLeft},${button.offsetTop}`);
  }
  return found;
}

/** Runs an update that the user did not cause. `redraw` shows which buttons are off, and later on again. */
export function holdingWhatMoves(redraw: () => void, isFirst: boolean): void {
  const before = places();
  redraw();
  const moved = [...places()].filter(([card, place]) => before.get(card) !== place);
  if (isFirst || moved.length === 0) return;
  for (const [card] of moved) steadyAt.set(card, performance.now() + GLANCE_MS);
  redraw();
  setTimeout(redraw, GLANCE_MS + 1);
}
