// The questions behind Edit, Drop and Undo Decision. Escape at any of them writes nothing.

import { MessageType } from "vscode-languageclient/node";
import { fullNameOf } from "../shared/cards";
import type { Card, EditArgument, Priority } from "../shared/protocol";
import { choiceOf } from "./pickers";
import { askText, pickOne, pickSeveral } from "./questions";
import type { Services } from "./services";
import { notify, withoutIcons } from "./text";

type Change = Omit<EditArgument, "uri">;
type Question = (title: string, card: Card, others: Card[]) => Promise<Change | undefined>;

const PRIORITIES: Priority[] = ["high", "medium", "low"];

const QUESTIONS: Record<string, Question> = {
  Title: async (dialog, card) => {
    const title = await askText({ title: dialog, prompt: "Title", value: card.title, isSuggestion: true });
    return title === undefined ? undefined : { title };
  },
  Dependencies: async (title, card, others) => {
    const onBoard = others.map((other) => ({
      ...choiceOf(other),
      id: other.id,
      picked: card.waitsFor.some(({ id }) => id === other.id),
    }));
    // One that is archived, dropped or missing has no card, and goes only if the user takes it out.
    const elsewhere = card.waitsFor
      .filter(({ id }) => !others.some((other) => other.id === id))
      .map(({ id, missing }) => ({
        id,
        label: withoutIcons(id),
        description: missing ? "missing" : "not on the board",
        picked: true,
      }));
    const picked = await pickSeveral([...onBoard, ...elsewhere], { title, placeholder: "What must finish first?" });
    return picked && { dependsOn: picked.map(({ id }) => id) };
  },
  Parent: async (title, _, others) => {
    const none = { label: "No parent", note: undefined };
    const picked = await pickOne([none, ...others.map(choiceOf)], { title });
    return picked && { parentId: picked.note?.id ?? "" };
  },
  Priority: async (title) => {
    const picked = await pickOne(
      PRIORITIES.map((label) => ({ label })),
      { title },
    );
    return picked && { priority: picked.label };
  },
};

async function meantNote({ subject }: Services, given: Card | undefined): Promise<Card | undefined> {
  const card = given ?? (await subject.card());
  if (!card) void notify(MessageType.Info, "Open an agent note or select a card first.");
  return card;
}

export async function edit(services: Services, given?: Card): Promise<void> {
  const card = await meantNote(services, given);
  if (!card) return;
  const title = `Edit ${fullNameOf(card)}`;
  const fields = Object.keys(QUESTIONS).map((label) => ({ label }));
  const field = card.kind === "workflow" ? "Title" : (await pickOne(fields, { title }))?.label;
  const cards = (await services.server.boards(card.uri))?.board?.columns.flatMap((column) => column.cards) ?? [];
  const others = cards.filter((other) => other.id !== card.id).sort((a, b) => a.id.localeCompare(b.id));
  const change = await QUESTIONS[field ?? ""]?.(title, card, others);
  if (!change) return;
  await services.executor.execute("agentNotes.edit", { uri: card.uri, expectedRevision: card.revision, ...change });
}

export async function drop(services: Services, given?: Card): Promise<void> {
  const card = await meantNote(services, given);
  if (!card) return;
  await services.executor.execute("agentNotes.drop", { uri: card.uri, expectedRevision: card.revision }, card);
}

/** From the palette it is the last decision made: the note in focus is by then the next one. */
export async function undoDecision({ server, executor }: Services, given?: Card): Promise<void> {
  const card = given ?? (await server.lastDecision());
  if (!card) {
    void notify(MessageType.Info, "You have made no decision to take back.");
    return;
  }
  const confirm = `Take back your last decision on ${fullNameOf(card)}?`;
  await executor.execute("agentNotes.undo", { uri: card.uri, expectedRevision: card.revision, confirm });
}
