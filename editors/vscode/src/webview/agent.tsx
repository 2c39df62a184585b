import type { ComponentChildren } from "preact";
import { keyOf } from "../shared/cards";
import type { Context, RequiredSection } from "../shared/protocol";
import { Actions } from "./actions";
import { Facts } from "./facts";
import { mount } from "./mount";
import { NoteLink, Status } from "./parts";
import { TaskTree } from "./task-tree";
import { Timeline } from "./timeline";

function Section({ name, count, children }: { name: string; count: number; children: ComponentChildren }) {
  if (count === 0) return null;
  return (
    <details open aria-label={name}>
      <summary>
        {name} <span class="muted">{count}</span>
      </summary>
      {children}
    </details>
  );
}

function WantedNotes({ notes }: { notes: RequiredSection[] }) {
  return (
    <ul class="notes">
      {notes.map(({ key, role, required, filled, description, guidance }) => (
        <li key={key} title={guidance}>
          <span class={filled ? "chip met" : required ? "chip unmet" : "chip"}>{filled ? `✓ ${key}` : key}</span>{" "}
          <span class="muted">{required ? role : `${role}, optional`}</span>
          {!filled && <p>{description}</p>}
        </li>
      ))}
    </ul>
  );
}

function AgentPage({ note }: { note: Context }) {
  return (
    <>
      <section class="state" data-card={keyOf(note)} aria-label="State">
        <h1>
          <NoteLink card={note} />
        </h1>
        <p class="fact">
          <Status status={note.status} />{" "}
          <span class="muted">{note.mode ? `${note.kind}, ${note.mode} mode` : note.kind}</span>
        </p>
        <Facts card={note} />
        <Actions card={note} folded={false} />
      </section>
      <Section name="Notes" count={note.notes.length}>
        <WantedNotes notes={note.notes} />
      </Section>
      <Section name={note.kind === "item" ? "Items" : "Tasks"} count={note.tasks.length}>
        {note.workflow && (
          <p class="parent">
            <NoteLink card={note.workflow} />
            <Status status={note.workflow.status} />
          </p>
        )}
        <TaskTree tasks={note.tasks} current={note} />
      </Section>
      <Section name="Events" count={note.events.length}>
        <Timeline uri={note.uri} events={note.events} />
      </Section>
    </>
  );
}

mount((note: Context | null) => note && <AgentPage note={note} />);
