// What a review begins with: the results of the checks, and what else must not be missed.

import type { Review, ReviewedCheck } from "../shared/protocol";
import { CHECK_MARKS } from "../shared/cards";
import { host } from "./host";
import { Action } from "./review-actions";

function Check({ check: { command, state, text, output } }: { check: ReviewedCheck }) {
  const heading = (
    <>
      <span data-check={state}>{CHECK_MARKS[state]}</span> <code>{command}</code> <span class="muted">{text}</span>
    </>
  );
  if (!output) return <p>{heading}</p>;
  return (
    <details open={state === "failed"}>
      <summary>{heading}</summary>
      <pre>{output}</pre>
    </details>
  );
}

export function Checks({ review: { checkSummary, checks, rerun } }: { review: Review }) {
  if (!checkSummary) return null;
  return (
    <section class="box checks" data-state={checkSummary.state} aria-label="Checks">
      <div class="buttons">
        <strong data-check={checkSummary.state}>{checkSummary.text}</strong>
        <Action
          name="Run again"
          shortcut="t"
          isDisabled={!rerun}
          title={rerun ? "Shows the commands in a terminal, and asks first" : "No worktree has this code."}
          run={() => host.postMessage({ type: "runChecks" })}
        />
      </div>
      {checks?.map((check) => (
        <Check key={check.command} check={check} />
      ))}
    </section>
  );
}

export function Cautions({ review: { code, evidenceWarning } }: { review: Review }) {
  const outside = code?.outsidePaths;
  if (!outside && !evidenceWarning) return null;
  return (
    <section class="box attention" aria-label="Cautions">
      {outside && <p>Outside its paths: {outside.flatMap((path) => [<code>{path}</code>, " "])}</p>}
      {evidenceWarning && <p>{evidenceWarning}</p>}
    </section>
  );
}
