import { keyOf, nameOf, spoken } from "../shared/cards";
import type { BoardContent, BoardState } from "../shared/page-messages";
import type { Board, Card, Column, Heading } from "../shared/protocol";
import { Actions } from "./actions";
import { followArrow } from "./arrows";
import { Facts } from "./facts";
import { ArchivedSwitch, FilterBar } from "./filter-bar";
import { host } from "./host";
import { mount } from "./mount";
import { NoteLink, Notice, Sentence, Status } from "./parts";

function folderOf({ uri }: Heading): string {
  return decodeURIComponent(uri.split("/").at(-2) ?? "");
}

function Picker({ boards, shown }: { boards: Heading[]; shown: Board }) {
  const ambiguous = new Set<string>();
  const named = new Set<string>();
  for (const { id } of boards) (named.has(id) ? ambiguous : named).add(id);
  const label = (heading: Heading) =>
    [
      heading.kind === "item" ? `Items in ${heading.id}` : nameOf(heading),
      ambiguous.has(heading.id) && folderOf(heading),
      heading.waiting > 0 && `${heading.waiting} waiting`,
    ]
      .filter(Boolean)
      .join(" · ");
  return (
    <select
      aria-label="Board"
      value={shown.uri}
      onChange={(change) => host.postMessage({ type: "pickBoard", uri: change.currentTarget.value })}
    >
      {boards.map((heading) => (
        <option key={heading.uri} value={heading.uri}>
          {label(heading)}
        </option>
      ))}
    </select>
  );
}

function WorkflowBanner({ card, mode }: { card: Card; mode?: string }) {
  return (
    <section class={card.gate ? "workflow waiting" : "workflow"} data-card={keyOf(card)} aria-label="Workflow">
      <div class="headline">
        <h1>
          <NoteLink card={card} />
        </h1>
        <Status status={card.status} />
        <span class="muted">{mode} mode</span>
      </div>
      {card.gate === "close" && <p class="fact">All its tasks are finished.</p>}
      {card.gate && card.gate !== "close" && !card.question && (
        <p class="fact">The {card.gate} gate waits for your decision.</p>
      )}
      <Facts card={card} />
      <Actions card={card} folded />
    </section>
  );
}

function CardView({ card, withStatus }: { card: Card; withStatus: boolean }) {
  const openUnlessOnControl = ({ target }: MouseEvent) => {
    const isOnControl = target instanceof Element && (!target.isConnected || target.closest("button, .reason"));
    if (!isOnControl && getSelection()?.isCollapsed) host.postMessage({ type: "open", uri: card.uri });
  };
  return (
    <article
      class={card.gate ? "card waiting" : "card"}
      data-card={keyOf(card)}
      data-status={card.status}
      aria-label={nameOf(card)}
      onClick={openUnlessOnControl}
    >
      <NoteLink card={card} />
      {withStatus && <Status status={card.status} />}
      <Facts card={card} />
      <Actions card={card} folded />
    </article>
  );
}

/** The cards that wait, in the order in which they came, so that a new one moves none of the others. */
let arrivals: string[] = [];

/** Above the columns, where no scrolling can hide them. */
function Decisions({ cards: waiting }: { cards: Card[] }) {
  const keys = waiting.map(keyOf);
  arrivals = [...new Set([...arrivals.filter((key) => keys.includes(key)), ...keys])];
  const cards = waiting.toSorted((a, b) => arrivals.indexOf(keyOf(a)) - arrivals.indexOf(keyOf(b)));
  if (cards.length === 0) return null;
  return (
    <section class="decisions" aria-label="Waiting for you" onKeyDown={followArrow}>
      <h2>
        Waiting for you <span class="muted">{cards.length}</span>
      </h2>
      {cards.map((card) => (
        <CardView key={keyOf(card)} card={card} withStatus />
      ))}
    </section>
  );
}

function ColumnView({ status, cards }: Column) {
  const own = cards.filter((card) => !card.gate);
  const counts = [own.length > 0 && own.length, own.length < cards.length && `${cards.length - own.length} above`];
  return (
    <section class={own.length > 0 ? "column" : "column empty"} data-status={status} aria-label={spoken(status)}>
      <h2>
        {spoken(status)} <span class="muted">{counts.filter(Boolean).join(", ")}</span>
      </h2>
      {own.map((card) => (
        <CardView key={keyOf(card)} card={card} withStatus={card.status !== status} />
      ))}
    </section>
  );
}

function BoardPage({ boards, board, filter, filtered }: BoardContent & { board: Board }) {
  return (
    <>
      <header>
        <Picker boards={boards} shown={board} />
        <progress value={board.finished} max={board.total || 1} aria-hidden />
        <span class="muted">
          {board.finished} of {board.total} finished
        </span>
      </header>
      {board.workflow && <WorkflowBanner card={board.workflow} mode={board.mode} />}
      {board.problems.length > 0 && (
        <ul class="problems" aria-label="Problems">
          {board.problems.map((problem) => (
            <li>
              <Sentence text={problem} />
            </li>
          ))}
        </ul>
      )}
      <Decisions
        cards={[...board.runs, ...board.columns.flatMap((column) => column.cards)].filter((card) => card.gate)}
      />
      <FilterBar applied={filter} filtered={filtered} />
      <div class="columns" onKeyDown={followArrow}>
        {board.runs.length > 0 && <ColumnView status="runs" cards={board.runs} />}
        {board.columns.map((column) => (
          <ColumnView key={column.status} {...column} />
        ))}
      </div>
    </>
  );
}

mount((content: BoardContent) => {
  const { board, filter } = content;
  // Read back by the extension when the window reloads.
  host.setState({ uri: board?.uri, filter } satisfies BoardState);
  return board ? (
    <BoardPage {...content} board={board} />
  ) : (
    <>
      <Notice action="New Workflow" message={{ type: "createWorkflow" }}>
        This workspace has no workflows or items yet, or all are archived.
      </Notice>
      <ArchivedSwitch applied={filter} />
    </>
  );
});
