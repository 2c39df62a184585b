// Draws the lines that the server made of a part's source. All of it is rendered as text nodes.

import type { ReviewLine, StyledText } from "../shared/protocol";
import { RemarkButton, RemarkField } from "./remarks";

/** Neighbours with the same key. */
function runsOf<Item>(items: Item[], keyOf: (item: Item) => unknown): [Item, ...Item[]][] {
  const runs: [Item, ...Item[]][] = [];
  for (const item of items) {
    const run = runs.at(-1);
    if (run && keyOf(run[0]) === keyOf(item)) run.push(item);
    else runs.push([item]);
  }
  return runs;
}

function Span({ text, style, link }: StyledText) {
  if (link) return <a href={link}>{text}</a>;
  return style ? <span data-style={style}>{text}</span> : <>{text}</>;
}

function Spans({ spans }: { spans: StyledText[] }) {
  const marked = (run: [StyledText, ...StyledText[]]) => {
    const drawn = run.map((span) => <Span {...span} />);
    if (!run[0].change) return drawn;
    return run[0].change === "added" ? <ins>{drawn}</ins> : <del>{drawn}</del>;
  };
  return <>{runsOf(spans, (span) => span.change).map(marked)}</>;
}

/** The indentation and the bullet stand apart, so that a line that wraps hangs under its words. */
function Line({ line: { spans, target, endsTarget }, task }: { line: ReviewLine; task?: string }) {
  const wordsAt = spans.findIndex((span) => span.style !== "marker");
  const lead = spans.slice(0, Math.max(wordsAt, 0));
  const about = endsTarget && { ...target, task };
  return (
    <>
      <p class="source-line">
        <span class="lead">
          <Spans spans={lead} />
        </span>
        <span class="words">
          <Spans spans={spans.slice(lead.length)} />
        </span>
        {about && <RemarkButton about={about} />}
      </p>
      {about && <RemarkField about={about} />}
    </>
  );
}

export function Source({ lines, task }: { lines: ReviewLine[]; task?: string }) {
  return (
    <div class="source">
      {runsOf(lines, (line) => line.block).map((run) => (
        <div data-block={run[0].block}>
          {run.map((line) => (
            <Line line={line} task={task} />
          ))}
        </div>
      ))}
    </div>
  );
}
