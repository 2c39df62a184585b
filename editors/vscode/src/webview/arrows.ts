const STEPS: Record<string, [across: number, down: number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** Moves the focus from card to card on the board. Empty columns are passed over. */
export function followArrow(key: KeyboardEvent): void {
  const step = STEPS[key.key];
  const hasModifier = key.altKey || key.ctrlKey || key.metaKey || key.shiftKey;
  if (!step || hasModifier || !(key.target instanceof HTMLButtonElement)) return;
  const current = key.target.closest(".card");
  const columns = [...document.querySelectorAll(".column:has(.card)")].map((column) => [
    ...column.querySelectorAll(".card"),
  ]);
  const across = columns.findIndex((cards) => cards.some((card) => card === current));
  const down = columns[across]?.findIndex((card) => card === current) ?? 0;
  const cards = columns[across + step[0]] ?? [];
  cards[Math.min(down + step[1], cards.length - 1)]?.querySelector("button")?.focus();
  key.preventDefault();
}
