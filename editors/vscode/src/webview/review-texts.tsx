// The texts of a review, with the words that changed marked.

import type { Rejection, ReviewedNote, ReviewedPart, Revised } from "../shared/protocol";
import { localTime } from "../shared/time";
import { host } from "./host";
import { Status } from "./parts";
import { quoteOf, RemarkButton, RemarkField } from "./remarks";
import { Source } from "./source";

const CRITERIA = "#acceptance-criteria";

function Part({ part, task }: { part: ReviewedPart; task?: string }) {
  const isProse = part.name.startsWith("#") || part.name === "output";
  return (
    <section class={isProse ? "part" : "part field"} data-part={part.name} aria-label={part.label}>
      {!part.hasHeading && <h3>{part.label}</h3>}
      <Source lines={part.lines} task={task} />
    </section>
  );
}

/** The criteria stand beside the evidence, which is held against them. */
export function Parts({ parts, task }: { parts: ReviewedPart[]; task?: string }) {
  const shown = parts.filter((part) => part.name !== "title" || (part.difference?.length ?? 0) > 1);
  const hasPair = [CRITERIA, "#evidence"].every((name) => shown.some((part) => part.name === name));
  return (
    <div class={hasPair ? "parts paired" : "parts"}>
      {shown.map((part) => (
        <Part key={part.name} part={part} task={task} />
      ))}
    </div>
  );
}

export function Task({ task }: { task: ReviewedNote }) {
  const open = () => task.location && host.postMessage({ type: "open", uri: task.location });
  return (
    <section class="box task" id={`task-${task.id}`} data-change={task.change} aria-label={`${task.id} ${task.title}`}>
      <h2>
        <button class="link" title="Open the note" onClick={open}>
          <span class="id">{task.id}</span> {task.title}
        </button>{" "}
        {task.status && <Status status={task.status} />} {task.change && <span class="chip change">{task.change}</span>}{" "}
        <RemarkButton about={{ task: task.id }} />
      </h2>
      <RemarkField about={{ task: task.id }} />
      <Parts parts={task.parts} task={task.id} />
    </section>
  );
}

export function showTask(id: string): void {
  document.getElementById(`task-${id}`)?.scrollIntoView({ block: "center" });
}

export function RevisedNotes({ revised }: { revised: Revised[] }) {
  return (
    <section class="box attention" aria-label="What changed">
      <h3>What changed</h3>
      {revised.map(({ task, name, what }) => (
        <p>
          {task ? (
            <button class="link" title="Go to this task" onClick={() => showTask(task)}>
              {name}
            </button>
          ) : (
            name
          )}
          <span class="muted">: {what}</span>
        </p>
      ))}
    </section>
  );
}

export function LastRejection({ rejection }: { rejection: Rejection }) {
  return (
    <section class="box rejected" aria-label="Your last rejection">
      <h3>Your last rejection, {localTime(rejection.at)}</h3>
      <p class="line">{rejection.reason ?? (rejection.remarks ? "" : "No reason given.")}</p>
      {rejection.remarks?.map((remark) => (
        <p class="line">
          <span class="muted">{[remark.task, quoteOf(remark)].filter(Boolean).join(" · ")}:</span> {remark.text}
        </p>
      ))}
    </section>
  );
}
