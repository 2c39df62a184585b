import { isDecision, nameOf } from "../shared/cards";
import type { Card, Offer } from "../shared/protocol";
import { abandon, begin, draftOf, isSending, send, type Draft } from "./drafts";
import { Sentence } from "./parts";

function MoveButton({ card, offer }: { card: Card; offer: Offer }) {
  const choose = (click: MouseEvent) => {
    // The second half of a double click could land on the button of the next gate.
    if (click.detail > 1 || offer.heldBack) return;
    if (offer.move === "reject") begin(card, "reason");
    else void send(card, offer.move);
  };
  return (
    <button
      class={offer.move === "approve" ? "primary" : "secondary"}
      data-control={`move ${offer.move}`}
      aria-disabled={Boolean(offer.heldBack) || isSending(card)}
      title={offer.heldBack ?? `${card.id} becomes ${offer.to}`}
      onClick={choose}
    >
      {offer.title}
    </button>
  );
}

/** Keyed by revision: a click that began on the button of an older card is dropped with that button. */
function MoveButtons({ card, offers }: { card: Card; offers: Offer[] }) {
  return (
    <>
      {offers.map((offer) => (
        <MoveButton key={card.revision + offer.move} card={card} offer={offer} />
      ))}
    </>
  );
}

function OtherMoves({ card }: { card: Card }) {
  const others = card.moves.filter((offer) => !isDecision(offer));
  return (
    <>
      <div class="buttons">
        <MoveButtons card={card} offers={others.filter((offer) => !offer.heldBack)} />
      </div>
      {others.map(
        (offer) =>
          offer.heldBack && (
            <p class="held">
              <MoveButtons card={card} offers={[offer]} /> <Sentence text={offer.heldBack} />
            </p>
          ),
      )}
    </>
  );
}

function ReasonForm({ draft }: { draft: Draft }) {
  const reject = () => void send(draft.seen, "reject", draft.reason);
  const rejectOnEnter = (key: KeyboardEvent) => {
    if (key.key !== "Enter" || key.shiftKey || key.isComposing) return;
    key.preventDefault();
    if (!key.repeat) reject();
  };
  return (
    <div class="reason">
      <textarea
        data-control="reason"
        rows={3}
        aria-label={`Reason for rejecting ${nameOf(draft.seen)}`}
        placeholder="What has to change?"
        value={draft.reason}
        onInput={(input) => (draft.reason = input.currentTarget.value)}
        onKeyDown={rejectOnEnter}
      />
      <div class="buttons">
        <button class="primary" data-control="confirm" onClick={reject}>
          Reject
        </button>
        <button class="secondary" data-control="cancel" onClick={() => abandon(draft.seen)}>
          Cancel
        </button>
      </div>
    </div>
  );
}

function MenuToggle({ card, isOpen }: { card: Card; isOpen: boolean }) {
  const toggle = () => (isOpen ? abandon(card) : begin(card, "menu"));
  return (
    <button class="quiet" data-control="menu" aria-expanded={isOpen} aria-label={`Move ${card.id}`} onClick={toggle}>
      Move…
    </button>
  );
}

/** Approve and Reject at a gate, and the other moves: behind a toggle when `folded`. */
export function Actions({ card, folded }: { card: Card; folded: boolean }) {
  const draft = draftOf(card);
  const hasMenu = folded && (draft?.step === "menu" || !card.moves.every(isDecision));
  const abandonOnEscape = (key: KeyboardEvent) => {
    if (key.key === "Escape" && draft && !key.isComposing) abandon(card);
  };
  return (
    <div class="actions" onKeyDown={abandonOnEscape}>
      <div class="buttons">
        {draft?.step !== "reason" && <MoveButtons card={card} offers={card.moves.filter(isDecision)} />}
        {hasMenu && <MenuToggle card={card} isOpen={draft?.step === "menu"} />}
      </div>
      {draft && draft.seen.revision !== card.revision && (
        <p class="changed" role="status">
          The note has changed since you began.
        </p>
      )}
      {draft?.step === "reason" && <ReasonForm draft={draft} />}
      {draft?.step === "menu" && <OtherMoves card={draft.seen} />}
      {!folded && <OtherMoves card={card} />}
    </div>
  );
}
