// Small pieces that both pages use. All note text is rendered as text nodes.

import type { ComponentChildren } from "preact";
import { priorityMarkOf, spoken } from "../shared/cards";
import type { FromPage } from "../shared/page-messages";
import type { Card } from "../shared/protocol";
import { host } from "./host";

export function Status({ status }: { status: string }) {
  return (
    <span class="status" data-status={status}>
      {spoken(status)}
    </span>
  );
}

/** One of the server's messages, with its `code spans`. */
export function Sentence({ text }: { text: string }) {
  return <>{text.split("`").map((part, index) => (index % 2 ? <code>{part}</code> : part))}</>;
}

function PriorityMark({ card }: { card: Card }) {
  const mark = priorityMarkOf(card);
  if (!mark) return null;
  const words = `${card.priority ?? ""} priority`;
  return (
    <span class="priority" data-priority={card.priority} role="img" aria-label={words} title={words}>
      {mark}
    </span>
  );
}

export function NoteLink({ card }: { card: Card }) {
  const open = () => host.postMessage({ type: "open", uri: card.uri });
  return (
    <button class="link" data-control="open" title="Open the note" onClick={open}>
      <PriorityMark card={card} />
      <span class="id">{card.id}</span> <span class="title">{card.title}</span>
    </button>
  );
}

export function Notice(props: { action: string; message: FromPage; children: ComponentChildren }) {
  return (
    <div class="notice">
      <p>{props.children}</p>
      <button class="primary" onClick={() => host.postMessage(props.message)}>
        {props.action}
      </button>
    </div>
  );
}
