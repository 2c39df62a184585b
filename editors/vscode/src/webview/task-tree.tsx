import { keyOf } from "../shared/cards";
import type { Card } from "../shared/protocol";
import { NoteLink, Status } from "./parts";

const DEEPEST_INDENT = 6;

interface Row {
  card: Card;
  depth: number;
}

/** Parents before their children. A task whose parent is missing, or in a loop, still gets its row. */
function rowsOf(tasks: Card[]): Row[] {
  const children = new Map(tasks.map((task) => [task.id, [] as Card[]]));
  const roots: Card[] = [];
  for (const task of tasks) ((task.parent ? children.get(task.parent) : undefined) ?? roots).push(task);
  const rows = new Map<Card, Row>();
  const pending = [...roots, ...tasks].reverse().map((card) => ({ card, depth: 0 }));
  for (let row = pending.pop(); row; row = pending.pop()) {
    if (rows.has(row.card)) continue;
    rows.set(row.card, row);
    for (const card of children.get(row.card.id)?.toReversed() ?? []) pending.push({ card, depth: row.depth + 1 });
  }
  return [...rows.values()];
}

export function TaskTree({ tasks, current }: { tasks: Card[]; current: Card }) {
  return (
    <ul class="tasks">
      {rowsOf(tasks).map(({ card, depth }) => (
        <li
          key={keyOf(card)}
          aria-level={depth + 1}
          aria-current={keyOf(card) === keyOf(current)}
          style={{ "--depth": Math.min(depth, DEEPEST_INDENT) }}
        >
          <NoteLink card={card} />
          <Status status={card.status} />
        </li>
      ))}
    </ul>
  );
}
