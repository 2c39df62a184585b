import type { LoggedEvent } from "../shared/protocol";
import { localTime } from "../shared/time";
import { host } from "./host";
import { Status } from "./parts";

const MOST_EVENTS = 200;

function reasonOf({ details }: LoggedEvent): string | undefined {
  const reason = (details as { reason?: unknown } | null | undefined)?.reason;
  return typeof reason === "string" ? reason : undefined;
}

/** `GateRejected` reads "Gate rejected". */
function inWords(type: string): string {
  return type.replace(/(?<=[a-z])[A-Z](?=[a-z])/g, (capital) => ` ${capital.toLowerCase()}`);
}

function Entry({ uri, event }: { uri: string; event: LoggedEvent }) {
  const words = new Set([event.summary, reasonOf(event)]);
  return (
    <li data-status={event.status}>
      <button
        class="link"
        title="Go to the event"
        onClick={() => host.postMessage({ type: "open", uri, line: event.line })}
      >
        {inWords(event.type)}
      </button>{" "}
      {event.status && <Status status={event.status} />}
      {[...words].map((text) => text && <p class="summary">{text}</p>)}
      <p class="muted">
        {event.actor} · <time title={event.at}>{localTime(event.at)}</time>
      </p>
    </li>
  );
}

/** Newest first. */
export function Timeline({ uri, events }: { uri: string; events: LoggedEvent[] }) {
  const first = Math.max(0, events.length - MOST_EVENTS);
  const entries = events.slice(first).map((event, index) => <Entry key={first + index} uri={uri} event={event} />);
  return (
    <>
      <ol class="timeline">{entries.reverse()}</ol>
      {first > 0 && <p class="muted">{first} earlier events are in the note.</p>}
    </>
  );
}
