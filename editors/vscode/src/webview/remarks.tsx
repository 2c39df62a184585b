// Remarks on single criteria and tasks. The extension keeps a copy, and sends it with the decision.

import type { ReviewContent } from "../shared/page-messages";
import type { Remark, Review, ReviewedPart } from "../shared/protocol";
import { isDecisionKey } from "./decision-button";
import { host } from "./host";
import { redraw } from "./mount";

type About = Omit<Remark, "text">;

let uri = "";
let reading: number | undefined;
let remarks: Remark[] = [];
/** They are typed in the diff editor. */
let onLines: Remark[] = [];

function keyOf({ task, criterion, occurrence }: About): string {
  return JSON.stringify([task, criterion, occurrence]);
}

function find(about: About): Remark | undefined {
  return remarks.find((remark) => keyOf(remark) === keyOf(about));
}

export function loadRemarks(content: ReviewContent): void {
  onLines = content.remarks.filter(({ path }) => path);
  if (content.reading === reading && content.review?.uri === uri) return;
  reading = content.reading;
  remarks = content.remarks.filter(({ path }) => !path);
  uri = content.review?.uri ?? "";
}

export function quoteOf({ criterion, occurrence, path, line }: About): string | undefined {
  if (path) return line ? `${path}:${line}` : path;
  return criterion && occurrence ? `${criterion} (no. ${occurrence})` : criterion;
}

function nameOf(about: About): string {
  return `Remark on ${quoteOf(about) ?? about.task ?? ""}`;
}

export function RemarkButton({ about }: { about: About }) {
  const begin = () => {
    if (!find(about)) remarks.push({ ...about, text: "" });
    redraw();
    document.querySelector<HTMLElement>(`[data-remark="${CSS.escape(keyOf(about))}"]`)?.focus();
  };
  return (
    <button class="quiet remark" aria-label={nameOf(about)} onClick={begin}>
      Remark
    </button>
  );
}

export function RemarkField({ about }: { about: About }) {
  const remark = find(about);
  if (!remark) return null;
  const type = (field: HTMLTextAreaElement) => {
    remark.text = field.value;
    host.postMessage({ type: "remarksTyped", uri, remarks });
  };
  // Enter stays in the field, because more words may follow it.
  const leave = (key: KeyboardEvent) => {
    const isDone = key.key === "Escape" || isDecisionKey(key);
    if (!isDone || key.isComposing || !(key.target instanceof HTMLElement)) return;
    key.preventDefault();
    key.stopPropagation();
    key.target.previousElementSibling?.querySelector<HTMLElement>(".remark")?.focus();
    key.target.blur();
    remarks = remarks.filter((own) => own.text);
    redraw();
  };
  return (
    <textarea
      data-remark={keyOf(about)}
      aria-label={nameOf(about)}
      placeholder="It goes to the agent with your decision"
      value={remark.text}
      onInput={(input) => type(input.currentTarget)}
      onKeyDown={leave}
    />
  );
}

export function RemarksOnLines() {
  return (
    <>
      {onLines.map((remark) => (
        <p class="line">
          <span class="muted">{quoteOf(remark)}:</span> {remark.text}{" "}
          <button class="quiet" onClick={() => host.postMessage({ type: "removeLineRemark", uri, remark })}>
            Remove
          </button>
        </p>
      ))}
    </>
  );
}

function criteriaOf(parts: ReviewedPart[], task?: string): About[] {
  return parts.flatMap((part) => part.lines).flatMap(({ target }) => (target ? [{ ...target, task }] : []));
}

/** A remark whose criterion was reworded would still be sent, so it stays in sight. */
export function LeftoverRemarks({ review }: { review: Review }) {
  const ofTasks = review.tasks.flatMap((task) => [{ task: task.id }, ...criteriaOf(task.parts, task.id)]);
  const placed = new Set([...criteriaOf(review.parts), ...ofTasks].map(keyOf));
  const leftover = remarks.filter((remark) => !placed.has(keyOf(remark)));
  if (leftover.length === 0) return null;
  return (
    <section class="box attention">
      <h3>Remarks on text that has changed</h3>
      {leftover.map((remark) => (
        <>
          <p class="line muted">{quoteOf(remark) ?? remark.task}</p>
          <RemarkField about={remark} />
        </>
      ))}
    </section>
  );
}
