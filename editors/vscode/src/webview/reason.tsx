// The reason for a rejection, or the answer to a question, is typed where it was begun. Its field has the focus before the next key.

import { draftKeyOf, keyOf, nameOf } from "../shared/cards";
import type { Card } from "../shared/protocol";
import { DecisionButton, isDecisionKey, MODIFIER } from "./decision-button";
import { focusControl } from "./focus";
import { host, requestMove } from "./host";
import { keepReason, keptReason, redraw } from "./mount";

interface Form {
  /** The note as it was when the form opened. A rejection is refused if it has changed since. */
  seen: Card;
  text: string;
  isSending: boolean;
}

const REASON_WORDS = {
  field: "Reason for rejecting",
  hint: "What has to change?",
  send: "Send the rejection",
  button: "Reject",
};
const ANSWER_WORDS = { field: "Answer to", hint: "Your answer", send: "Send the answer", button: "Answer" };

const forms = new Map<string, Form>();

export function isWriting(card: Card): boolean {
  return forms.has(keyOf(card));
}

export function beginWriting(card: Card): void {
  if (!isWriting(card)) {
    forms.set(keyOf(card), { seen: card, text: keptReason(draftKeyOf(card.uri)), isSending: false });
  }
  redraw();
  const field = focusControl(keyOf(card), "reason");
  if (field instanceof HTMLTextAreaElement) field.selectionStart = field.value.length;
}

/** For a page that has shown the user the note's new text. */
export function writeOnShown(card: Card): void {
  const form = forms.get(keyOf(card));
  if (form) form.seen = card;
}

function close(card: Card): void {
  forms.delete(keyOf(card));
  focusControl(keyOf(card), "open");
  redraw();
}

async function send(form: Form, present: Card): Promise<void> {
  form.isSending = true;
  const isMade = await requestMove(form.seen, form.seen.question ? "answer" : "reject", form.text);
  Object.assign(form, { isSending: false, seen: present });
  if (isMade) close(present);
}

export function ReasonForm({ card, isDisabled = false }: { card: Card; isDisabled?: boolean }) {
  const form = forms.get(keyOf(card));
  if (!form) return null;
  const words = form.seen.question ? ANSWER_WORDS : REASON_WORDS;
  const finish = () => !isDisabled && !form.isSending && void send(form, card);
  const type = (field: HTMLTextAreaElement) => {
    form.text = field.value;
    keepReason(draftKeyOf(card.uri), form.text);
    host.postMessage({ type: "reasonTyped", uri: card.uri, text: form.text });
  };
  const followKey = (key: KeyboardEvent) => {
    if (key.isComposing || (key.key !== "Escape" && !isDecisionKey(key))) return;
    key.preventDefault();
    key.stopPropagation();
    if (key.key === "Escape") close(card);
    else if (!key.repeat) finish();
  };
  return (
    <div class="reason" data-card={keyOf(card)} onKeyDown={followKey}>
      <textarea
        data-control="reason"
        aria-label={`${words.field} ${nameOf(card)}`}
        placeholder={words.hint}
        value={form.text}
        onInput={(input) => type(input.currentTarget)}
      />
      <div class="buttons">
        <DecisionButton label={words.send} isPrimary isDisabled={isDisabled} run={finish}>
          {words.button} <kbd>{MODIFIER}+Enter</kbd>
        </DecisionButton>
        <button class="secondary" title="The text is kept" onClick={() => close(card)}>
          Not now
        </button>
      </div>
    </div>
  );
}
