// The bar on top of a review, and its keys. A letter alone only looks around; a decision takes a chord.

import type { ReviewContent } from "../shared/page-messages";
import type { Review } from "../shared/protocol";
import { DecisionButton, isChord, isDecisionKey, MODIFIER } from "./decision-button";
import { host, requestMove } from "./host";
import { redraw } from "./mount";
import { beginWriting, isWriting, ReasonForm } from "./reason";
import { GLANCE_MS } from "./steady";
import { followTyping, isAmidStrayTyping } from "./stray-typing";

let reading: string | undefined;
/** Until then a click or a key was meant for the text before. */
let readableAt = 0;
let isSending = false;

export function startReading(review: Review | undefined): void {
  const shown = review && `${review.uri} ${review.revision}`;
  if (shown === reading) return;
  if (!reading?.startsWith(`${review?.uri ?? ""} `)) scrollTo(0, 0);
  reading = shown;
  readableAt = performance.now() + GLANCE_MS;
  setTimeout(redraw, GLANCE_MS + 1);
}

function buttonFor(key: KeyboardEvent): HTMLElement | null {
  if (isDecisionKey(key)) return document.querySelector('[data-control="decide"]');
  if (isChord(key, "u")) return document.querySelector('[data-control="undo"]');
  if (key.altKey || key.ctrlKey || key.metaKey) return null;
  return document.querySelector(`[aria-keyshortcuts="${CSS.escape(key.key.toLowerCase())}"]`);
}

export function followKey(key: KeyboardEvent): void {
  const button = key.target instanceof HTMLTextAreaElement ? null : buttonFor(key);
  followTyping(key, button !== null);
  if (!button) return;
  key.preventDefault();
  // VS Code listens further up, and would run its own binding too.
  key.stopPropagation();
  // On a busy machine a key arrives long after it was pressed.
  const isEarly = key.timeStamp < readableAt && !button.ariaKeyShortcuts;
  if (!key.repeat && !isEarly && !isAmidStrayTyping(key)) button.click();
}

interface ActionProps {
  name: string;
  shortcut?: string;
  run: () => unknown;
  isDisabled?: boolean;
  title?: string;
}

/** A button that writes nothing. */
export function Action({ name, shortcut, run, isDisabled = false, title }: ActionProps) {
  return (
    <button
      class="secondary"
      aria-label={name}
      aria-keyshortcuts={shortcut}
      aria-disabled={isDisabled}
      title={title}
      onClick={(click) => !isDisabled && click.detail <= 1 && run()}
    >
      {name} {shortcut && <kbd>{shortcut.toUpperCase()}</kbd>}
    </button>
  );
}

export function isBusy(): boolean {
  return isSending || performance.now() < readableAt;
}

async function approve(review: Review): Promise<void> {
  isSending = true;
  redraw();
  await requestMove(review, "approve");
  isSending = false;
  redraw();
}

function Decisions({ review, isOutdated }: { review: Review; isOutdated: boolean }) {
  const { uri, revision, canConfirm, isUnsigned, gate } = review;
  if (!gate && !canConfirm) return null;
  if (gate === "question") return <Action name="Answer" shortcut="a" run={() => beginWriting(review)} />;
  const heldBack = (move: string) => review.moves.find((offer) => offer.move === move)?.heldBack;
  const name = canConfirm ? (isUnsigned ? "Sign" : "Confirm") : gate === "close" ? "Close the workflow" : "Approve";
  const run = () => (canConfirm ? host.postMessage({ type: "confirm", uri, revision }) : approve(review));
  // While a reason is being written, the chord means Reject.
  const isDisabled = isOutdated || isBusy() || isWriting(review);
  return (
    <>
      <DecisionButton
        label={name}
        control="decide"
        isPrimary
        isDisabled={isDisabled}
        title={heldBack("approve")}
        run={run}
      >
        {name} <kbd>{MODIFIER}+Enter</kbd>
      </DecisionButton>
      {gate && gate !== "close" && (
        <Action name="Reject" shortcut="r" title={heldBack("reject")} run={() => beginWriting(review)} />
      )}
    </>
  );
}

export function ReviewBar({ content }: { content: ReviewContent }) {
  const { review, outdated, place, waiting, lastDecision } = content;
  const hasOthers = waiting > (place < 0 ? 0 : 1);
  const step = (by: number) => () => host.postMessage({ type: "step", by });
  const undone = lastDecision?.uri ?? (review?.canUndo ? review.uri : undefined);
  return (
    <nav>
      <div class="buttons">
        {review && <Decisions review={review} isOutdated={outdated !== undefined} />}
        <Action name="Next" shortcut="n" isDisabled={!hasOthers} run={step(1)} />
        <Action name="Previous" shortcut="p" isDisabled={!hasOthers} run={step(-1)} />
        {review && <Action name="Open" run={() => host.postMessage({ type: "open", uri: review.uri })} />}
        <span class="muted count">{place < 0 ? `${waiting} waiting` : `${place + 1} of ${waiting} waiting`}</span>
      </div>
      {review && <ReasonForm card={review} isDisabled={outdated !== undefined} />}
      {review && outdated && (
        <p class="buttons changed" role="alert">
          {outdated}
          <Action
            name="Show it anew"
            shortcut="s"
            run={() => host.postMessage({ type: "showReview", uri: review.uri })}
          />
        </p>
      )}
      {undone && (
        <p class="buttons" role="status">
          <span class="muted">{lastDecision?.message ?? "Nothing has built on your last decision on this note."}</span>
          <DecisionButton
            label="Undo"
            control="undo"
            isDisabled={isBusy()}
            run={() => host.postMessage({ type: "undo", uri: undone })}
          >
            Undo <kbd>{MODIFIER}+U</kbd>
          </DecisionButton>
        </p>
      )}
    </nav>
  );
}
