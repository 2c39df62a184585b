// A plan's tasks in the order of work, one to a row, with lines from each dependency as in a graph of commits.
// So a plan of any shape fits the page's width, and leaves that width to the titles.

import type { ReviewedNote } from "../shared/protocol";
import { showTask } from "./review-texts";

const ROW = 24;
const LANE = 14;
const BEND = 7;

interface Dot {
  row: number;
  lane: number;
}

/** A task keeps its lane down to the last one that waits for it, so that no line runs through another's dot. */
function dotsOf(tasks: ReviewedNote[]): Map<string, Dot> {
  const lastWaiter = new Map(tasks.flatMap((task, row) => task.dependsOn.map((id) => [id, row] as const)));
  const takenUntil: number[] = [];
  const dots = new Map<string, Dot>();
  for (const [row, { id }] of tasks.entries()) {
    const free = [takenUntil.indexOf(row), takenUntil.findIndex((last) => last < row)];
    const lane = free.find((each) => each >= 0) ?? takenUntil.length;
    takenUntil[lane] = lastWaiter.get(id) ?? row;
    dots.set(id, { row, lane });
  }
  return dots;
}

function centreOf({ row, lane }: Dot): { cx: number; cy: number } {
  return { cx: (lane + 0.5) * LANE, cy: (row + 0.5) * ROW };
}

function pathOf(from: Dot, to: Dot): string {
  const [start, end] = [centreOf(from), centreOf(to)];
  const turned = start.cx + Math.sign(end.cx - start.cx) * BEND;
  return `M${start.cx},${start.cy} V${end.cy - BEND} Q${start.cx},${end.cy} ${turned},${end.cy} H${end.cx}`;
}

export function Graph({ tasks }: { tasks: ReviewedNote[] }) {
  const planned = tasks.filter((task) => task.change !== "removed").sort((a, b) => a.depth - b.depth);
  if (!planned.some((task) => task.dependsOn.length > 0)) return null;
  const dots = dotsOf(planned);
  const edges = planned.flatMap((task) =>
    task.dependsOn.flatMap((id) => {
      const [from, to] = [dots.get(id), dots.get(task.id)];
      // Only a loop leads upwards. The row's words still tell of it.
      return from && to && from.row < to.row ? [{ name: `${task.id} waits for ${id}`, path: pathOf(from, to) }] : [];
    }),
  );
  const lanes = [...dots.values()].reduce((most, dot) => Math.max(most, dot.lane + 1), 0);
  return (
    <section aria-label="Dependencies of the tasks">
      <h3>Order of work</h3>
      <div class="graph" style={{ "--row": `${ROW}px` }}>
        <svg width={lanes * LANE} height={planned.length * ROW}>
          {edges.map(({ name, path }) => (
            <path d={path} aria-label={name} />
          ))}
          {[...dots.values()].map((dot) => (
            <circle {...centreOf(dot)} r="4" data-change={planned[dot.row]?.change} />
          ))}
        </svg>
        <ol>
          {planned.map(({ id, title, dependsOn }) => (
            <li>
              <button class="link" title={title} onClick={() => showTask(id)}>
                <span class="id">{id}</span> {title}
              </button>
              {dependsOn.length > 0 && <span class="muted">after {dependsOn.join(", ")}</span>}
            </li>
          ))}
        </ol>
      </div>
    </section>
  );
}
