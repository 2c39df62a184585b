// The differences between two texts, as edits small enough to leave the cursor and the folds alone.

import { diffLines } from "diff";

/** Replaces the UTF-16 units from `start` up to `end`. */
export interface Change {
  start: number;
  end: number;
  text: string;
}

/** Whether a cut at this offset would part a CRLF or a surrogate pair. */
function splitsPair(text: string, offset: number): boolean {
  return /[\r\ud800-\udbff]/.test(text.charAt(offset - 1));
}

function narrowed(before: string, { start, end, text }: Change): Change {
  const longest = Math.min(end - start, text.length);
  let head = 0;
  while (head < longest && before[start + head] === text[head]) head++;
  if (splitsPair(text, head)) head--;
  let tail = 0;
  while (head + tail < longest && before[end - tail - 1] === text[text.length - tail - 1]) tail++;
  if (tail > 0 && (splitsPair(before, end - tail) || splitsPair(text, text.length - tail))) tail--;
  return { start: start + head, end: end - tail, text: text.slice(head, text.length - tail) };
}

/** In order, and all measured in `before`. */
export function changesBetween(before: string, after: string): Change[] {
  const changes: Change[] = [];
  let offset = 0;
  for (const { added, removed, value } of diffLines(before, after)) {
    const start = offset;
    if (!added) offset += value.length;
    if (!added && !removed) continue;
    const earlier = changes.at(-1)?.end === start ? changes.pop() : undefined;
    changes.push({ start: earlier?.start ?? start, end: offset, text: (earlier?.text ?? "") + (added ? value : "") });
  }
  return changes.map((change) => narrowed(before, change));
}

/** Where an offset is after the changes. */
export function movedBy(changes: Change[], offset: number): number {
  let shift = 0;
  for (const { start, end, text } of changes) {
    if (offset <= start) break;
    if (offset < end) return start + shift + text.length;
    shift += text.length - (end - start);
  }
  return offset + shift;
}
