import type { ComponentChildren } from "preact";
import { checksOf, spoken } from "../shared/cards";
import type { Card, Dependency } from "../shared/protocol";
import { localTime } from "../shared/time";
import { Sentence } from "./parts";

function Fact({ name, children }: { name: string; children: ComponentChildren }) {
  if (!children) return null;
  return (
    <p class="fact">
      <span class="muted">{name}:</span> {children}
    </p>
  );
}

function DependencyChip({ id, status, met, missing }: Dependency) {
  const state = missing ? "missing" : met ? "met" : "unmet";
  return (
    <span class={`chip ${state}`} title={`${id}: ${status}`} aria-label={`${id}, ${state}`}>
      {met ? `✓ ${id}` : `${id} ${missing ? "missing" : spoken(status)}`}
    </span>
  );
}

function Labels({ card: { itemType, tags = [] } }: { card: Card }) {
  const labels = [...(itemType ? [itemType] : []), ...tags.map((tag) => `#${tag}`)];
  if (labels.length === 0) return null;
  return <p class="fact">{labels.flatMap((label) => [<span class="chip">{label}</span>, " "])}</p>;
}

/** What stands between a note and its next move, and who has it. */
export function Facts({ card }: { card: Card }) {
  const dependencies = card.waitsFor.flatMap((dependency) => [<DependencyChip {...dependency} />, " "]);
  const until = card.claimExpiresAt ? `, until ${localTime(card.claimExpiresAt)}` : "";
  const owner = card.progress?.worktree ? card.progress.agent : card.owner;
  const claim = card.claimExpired ? ", claim expired" : until;
  return (
    <>
      <Labels card={card} />
      {card.archived && <p class="fact label">archived</p>}
      {card.label && <p class="fact label">{card.label}</p>}
      {card.checkSummary && (
        <p class="fact" data-check={card.checkSummary.state}>
          {checksOf(card)}
        </p>
      )}
      {card.rejection && (
        <p class="fact rejection" title={card.rejection.reason}>
          <strong>{card.resubmitted ? "Resubmitted after" : "Rejected"}:</strong>{" "}
          {card.rejection.reason ?? "no reason given"}
        </p>
      )}
      {card.command !== undefined && <p class="fact command">{card.command}</p>}
      {card.changed && <p class="changed">It differs from what you approved.</p>}
      {card.unmerged && <p class="changed">Approved, but not merged.</p>}
      <Fact name="Complexity">{card.complexity}</Fact>
      <Fact name="Blocked">{card.blockedReason}</Fact>
      <Fact name="Owner">{owner && owner + claim}</Fact>
      <Fact name="Branch">{card.progress?.branch}</Fact>
      <Fact name="Found in">{card.foundIn}</Fact>
      <Fact name="Part of">{card.parent}</Fact>
      <Fact name="Waits for">{dependencies.length > 0 && dependencies}</Fact>
      <Fact name="Holds back">{card.holdsBack.join(", ")}</Fact>
      <Fact name="Relates to">{card.relatesTo?.join(", ")}</Fact>
      <Fact name="Needs notes">{card.missingNotes.join(", ")}</Fact>
      {card.fault && (
        <p class="fact fault">
          <Sentence text={card.fault} />
        </p>
      )}
    </>
  );
}
