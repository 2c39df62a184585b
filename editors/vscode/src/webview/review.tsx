import { boardNameOf, gateNameOf, keyOf } from "../shared/cards";
import type { ReviewContent } from "../shared/page-messages";
import type { Review } from "../shared/protocol";
import { localTime } from "../shared/time";
import { Graph } from "./graph";
import { host } from "./host";
import { mount } from "./mount";
import { NoteLink, Sentence, Status } from "./parts";
import { OpenQuestion } from "./question";
import { writeOnShown } from "./reason";
import { LeftoverRemarks, loadRemarks } from "./remarks";
import { followKey, isBusy, ReviewBar, startReading } from "./review-actions";
import { Cautions, Checks } from "./review-checks";
import { Code } from "./review-code";
import { LastRejection, Parts, RevisedNotes, Task } from "./review-texts";

function Heading({ review }: { review: Review }) {
  const { submission, since } = review;
  const differs = review.parts.some((part) => part.difference) || review.tasks.some((task) => task.change);
  return (
    <header>
      {review.kind !== "workflow" && <p class="muted">{boardNameOf(review)}</p>}
      <h1>
        <NoteLink card={review} /> <Status status={review.status} />{" "}
        {review.gate && <span class="chip unmet">{gateNameOf(review)}</span>}
      </h1>
      {submission && (
        <p class="submission">
          <span class="muted">
            {submission.actor}, {localTime(submission.at)}
          </span>{" "}
          {submission.summary}
        </p>
      )}
      {since && (
        <p class="muted">
          {differs ? (
            <>
              <del>Removed</del> and <ins>added</ins>
            </>
          ) : (
            "Nothing has changed"
          )}{" "}
          since your {since.approved ? "approval" : "rejection"} of {localTime(since.at)}.
        </p>
      )}
    </header>
  );
}

function Changes({ review }: { review: Review }) {
  const { changes, otherChanges, board } = review;
  if (changes.length === 0) return null;
  return (
    <section class="box attention" aria-label="Changes">
      {changes.map((change) => (
        <p>Since the approval, {change}.</p>
      ))}
      <p class="muted">Rejecting puts the approved text back.</p>
      {otherChanges > 0 && board && (
        <button class="quiet" onClick={() => host.postMessage({ type: "showReview", uri: board.uri })}>
          Review the whole plan, with {otherChanges} more
        </button>
      )}
    </section>
  );
}

/** The worker's name also says which worktree it is in. */
function askerOf(actor: string, { progress }: Review): string {
  return progress?.agent.includes(actor) ? progress.agent : actor;
}

function Questions({ review, isOutdated }: { review: Review; isOutdated: boolean }) {
  return (
    <>
      {review.question && (
        <section class="box attention">
          <p class="muted">
            {askerOf(review.question.actor, review)} asks, {localTime(review.question.at)}:
          </p>
          <OpenQuestion card={review} isDisabled={isOutdated || isBusy()} />
        </section>
      )}
      {review.answers?.map(({ question, answer, answeredBy }) => (
        <section class="box question" aria-label="Answered question">
          <p class="muted">{question}</p>
          <p>
            <strong>{answeredBy === "user" ? "You" : answeredBy}:</strong> {answer}
          </p>
        </section>
      ))}
    </>
  );
}

function ReviewBody({ review, isOutdated }: { review: Review; isOutdated: boolean }) {
  return (
    <article data-card={keyOf(review)}>
      <Heading review={review} />
      {review.fault && (
        <p class="box fault">
          <Sentence text={review.fault} />
        </p>
      )}
      <Questions review={review} isOutdated={isOutdated} />
      <Checks review={review} />
      <Cautions review={review} />
      <Changes review={review} />
      {review.code?.isLater && <p class="box attention">Since the approval, its branch has new code.</p>}
      {review.unmergedTasks && (
        <p class="box attention">Approved, but not merged: {review.unmergedTasks.join(", ")}.</p>
      )}
      {review.revised && <RevisedNotes revised={review.revised} />}
      {review.canConfirm && (
        <p class="box attention">
          {review.isUnsigned
            ? "Its approval is not signed, so it opens nothing. Sign it only if you approve of this text."
            : "Its approval has no fingerprints, so it binds nothing. Confirm binds it to this text."}
        </p>
      )}
      {review.lastRejection && <LastRejection rejection={review.lastRejection} />}
      <Parts parts={review.parts} />
      {review.code && <Code uri={review.uri} code={review.code} />}
      <Graph tasks={review.tasks} />
      {review.tasks.map((task) => (
        <Task key={task.id} task={task} />
      ))}
      <LeftoverRemarks review={review} />
    </article>
  );
}

function ReviewPage({ content }: { content: ReviewContent }) {
  const { review, problem } = content;
  return (
    <>
      <ReviewBar content={content} />
      {review ? (
        <ReviewBody key={review.uri} review={review} isOutdated={content.outdated !== undefined} />
      ) : (
        <p class="notice">{problem ? <Sentence text={problem} /> : "Nothing waits for you."}</p>
      )}
    </>
  );
}

document.addEventListener("keydown", followKey);
mount(
  (content: ReviewContent) => <ReviewPage content={content} />,
  (content: ReviewContent) => {
    // Read back by the extension when the window reloads.
    host.setState({ uri: content.review?.uri });
    loadRemarks(content);
    if (content.review) writeOnShown(content.review);
    startReading(content.review);
  },
);
