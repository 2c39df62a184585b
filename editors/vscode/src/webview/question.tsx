import type { Card } from "../shared/protocol";
import { DecisionButton } from "./decision-button";
import { isSending, send } from "./moves";

/** What the agent asks, with a button for each answer that it suggests. */
export function OpenQuestion({ card, isDisabled }: { card: Card; isDisabled: boolean }) {
  if (!card.question) return null;
  return (
    <div class="question" role="group" aria-label="Question">
      <p>{card.question.text}</p>
      <div class="buttons">
        {card.question.options.map((option) => (
          <DecisionButton
            key={card.revision + option}
            label={option}
            isDisabled={isDisabled || isSending(card)}
            run={() => send(card, "answer", option)}
          >
            {option}
          </DecisionButton>
        ))}
      </div>
    </div>
  );
}
