import { isDecision, keyOf, nameOf, spoken } from "../shared/cards";
import type { Card, Offer } from "../shared/protocol";
import { DecisionButton } from "./decision-button";
import { isSending, menuOf, send, toggleMenu } from "./moves";
import { focusControl } from "./focus";
import { host } from "./host";
import { Sentence } from "./parts";
import { OpenQuestion } from "./question";
import { beginWriting, ReasonForm } from "./reason";
import { isSteady } from "./steady";

function MoveButton({ card, offer }: { card: Card; offer: Offer }) {
  const isRejection = offer.move === "reject" && !offer.heldBack;
  // Reject only opens its form, and the reason may be on its way already.
  const isMoving = !isRejection && !isSteady(keyOf(card));
  return (
    <DecisionButton
      label={offer.title}
      control={`move ${offer.move}`}
      title={offer.heldBack ?? `${nameOf(card)} becomes ${spoken(offer.to)}`}
      isPrimary={offer.move === "approve"}
      isDisabled={Boolean(offer.heldBack) || isSending(card) || isMoving}
      takesEnter={offer.move !== "approve"}
      run={() => (isRejection ? beginWriting(card) : send(card, offer.move))}
    >
      {offer.title}
    </DecisionButton>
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

function ArchiveButton({ card }: { card: Card }) {
  if (!card.archiving) return null;
  const type = card.archiving;
  const choose = (click: MouseEvent) => {
    // The second half of a double click would land on the next card, or on this one's Unarchive.
    if (click.detail > 1) return;
    focusControl(keyOf(card), "open");
    host.postMessage({ type, card });
  };
  return (
    <button key={card.revision} class="quiet" data-control={type} onClick={choose}>
      {type === "archive" ? "Archive" : "Unarchive"}
    </button>
  );
}

/** Approve and Reject at a gate, and the other moves: behind a toggle when `folded`. */
export function Actions({ card, folded }: { card: Card; folded: boolean }) {
  const seen = menuOf(card);
  const hasMenu = folded && (seen !== undefined || !card.moves.every(isDecision));
  const closeOnEscape = (key: KeyboardEvent) => {
    if (key.key === "Escape" && seen) toggleMenu(card);
  };
  return (
    <div class="actions" onKeyDown={closeOnEscape}>
      <OpenQuestion card={card} isDisabled={!isSteady(keyOf(card))} />
      <div class="buttons">
        {card.question && (
          <button class="secondary" data-control="answer" onClick={() => beginWriting(card)}>
            Answer…
          </button>
        )}
        <MoveButtons card={card} offers={card.moves.filter(isDecision)} />
        {card.gate && (
          <button class="quiet" data-control="review" onClick={() => host.postMessage({ type: "review", card })}>
            Review
          </button>
        )}
        <ArchiveButton card={card} />
        {hasMenu && (
          <button
            class="quiet"
            data-control="menu"
            aria-expanded={seen !== undefined}
            aria-label={`Move ${card.id}`}
            onClick={() => toggleMenu(card)}
          >
            Move…
          </button>
        )}
      </div>
      <ReasonForm card={card} />
      {seen && seen.revision !== card.revision && (
        <p class="changed" role="status">
          The note has changed since you began.
        </p>
      )}
      {seen && <OtherMoves card={seen} />}
      {!folded && <OtherMoves card={card} />}
    </div>
  );
}
