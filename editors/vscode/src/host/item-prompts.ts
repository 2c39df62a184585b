// The questions behind New Item. The server gives the choices. Escape at any of them writes nothing.

import type { QuickPickItem } from "vscode";
import { MessageType } from "vscode-languageclient/node";
import { nameOf, spoken } from "../shared/cards";
import type { ItemChoice, ItemChoices, NewItemArgument } from "../shared/protocol";
import { create, usualFolder } from "./create-prompts";
import { askFolder, askTitle } from "./pickers";
import { pickOne, pickSeveral } from "./questions";
import type { Services } from "./services";
import { notify, withoutIcons } from "./text";

const DIALOG = "New Item";

type Answer = Partial<NewItemArgument>;
type Question = (choices: ItemChoices) => Promise<Answer | undefined>;

async function pickAnswer(
  placeholder: string,
  rows: (QuickPickItem & { answer: Answer })[],
): Promise<Answer | undefined> {
  if (rows.length < 2) return {};
  return (await pickOne(rows, { title: DIALOG, placeholder }))?.answer;
}

function rowOf(item: ItemChoice): QuickPickItem {
  return { label: withoutIcons(nameOf(item)), description: withoutIcons(spoken(item.status)) };
}

const askType: Question = ({ types }) =>
  pickAnswer(
    "Type",
    types.map(({ itemType, needs }) => ({
      label: withoutIcons(itemType ?? "No type"),
      description: withoutIcons(needs),
      answer: { itemType },
    })),
  );

const askPriority: Question = ({ priorities }) =>
  pickAnswer(
    "Priority",
    priorities.map(({ priority, meaning, usual }) => ({
      label: priority,
      description: meaning,
      answer: usual ? {} : { priority },
    })),
  );

const askParent: Question = ({ items }) =>
  pickAnswer("What is it a part of?", [
    { label: "No parent", answer: {} },
    ...items.map((item) => ({ ...rowOf(item), answer: { parentId: item.id } })),
  ]);

const askDependencies: Question = async ({ items }) => {
  if (items.length === 0) return {};
  const picked = await pickSeveral(
    items.map((item) => ({ ...rowOf(item), id: item.id })),
    { title: DIALOG, placeholder: "What must finish first? Enter for nothing" },
  );
  if (!picked) return undefined;
  return picked.length > 0 ? { dependsOn: picked.map(({ id }) => id) } : {};
};

export async function createItem(services: Services): Promise<void> {
  const { server } = services;
  const title = await askTitle(DIALOG);
  if (title === undefined) return;
  const folder = (await askFolder(DIALOG, await usualFolder(server, "item")))?.toString();
  if (!folder) return;
  const choices = await server.itemChoices({ folder });
  if (!choices) return;
  if (choices.problem) void notify(MessageType.Warning, choices.problem);
  const argument = { folder, title } satisfies NewItemArgument;
  for (const ask of [askType, askPriority, askParent, askDependencies]) {
    const answer = await ask(choices);
    if (!answer) return;
    Object.assign(argument, answer);
  }
  await create(services, "agentNotes.newItem", argument);
}
