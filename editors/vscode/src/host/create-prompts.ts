// The questions behind New Workflow and Add Task. Escape at any of them writes nothing.

import { Uri } from "vscode";
import { nameOf } from "../shared/cards";
import type { AddTaskArgument, Board, CommandName, Heading, Mode, NewWorkflowArgument } from "../shared/protocol";
import { currentNote } from "./current-note";
import { openNote } from "./editors";
import { askFolder, askTitle, choiceOf, pickNote } from "./pickers";
import { askText, pickOne, pickSeveral } from "./questions";
import type { Argument, Server } from "./server";
import type { Services } from "./services";

const MODES: { label: Mode; description: string }[] = [
  { label: "plan", description: "You approve the plan" },
  { label: "review", description: "You review each task and the workflow" },
  { label: "action", description: "You approve each command run" },
  { label: "release", description: "You approve the final output" },
  { label: "manual", description: "You approve at all four gates" },
  { label: "autonomous", description: "No approval is required" },
];

async function headings(server: Server, kind: Heading["kind"]): Promise<Heading[]> {
  return (await server.boards())?.boards.filter((heading) => heading.kind === kind) ?? [];
}

/** Beside the current note if it is of the same sort, else beside the first of that sort, and in the project's notes. */
export async function usualFolder(server: Server, kind: Heading["kind"]): Promise<Uri | undefined> {
  const answer = await server.boards((await currentNote(server))?.uri);
  const notes = answer?.notesFolder ? Uri.parse(answer.notesFolder) : undefined;
  const isAmongNotes = (uri: string) => !notes || `${Uri.parse(uri).path}/`.startsWith(`${notes.path}/`);
  const boards = [answer?.board, ...(answer?.boards ?? [])];
  const heading = boards.find((board) => board?.kind === kind && isAmongNotes(board.uri));
  return heading ? Uri.joinPath(Uri.parse(heading.uri), kind === "item" ? "." : "..") : notes;
}

async function askDependencies(title: string, board: Board | null | undefined): Promise<string[] | undefined> {
  const choices = board?.columns.flatMap((column) => column.cards.map(choiceOf)) ?? [];
  if (choices.length === 0) return [];
  choices.sort((a, b) => a.label.localeCompare(b.label));
  const picked = await pickSeveral(choices, { title, placeholder: "What must finish first? Enter for nothing" });
  return picked?.map(({ note }) => note.id);
}

export async function create({ executor }: Services, command: CommandName, argument: Argument): Promise<void> {
  const created = await executor.execute(command, argument);
  if (created) await openNote(created.uri);
}

export async function createWorkflow(services: Services): Promise<void> {
  const { server } = services;
  const dialog = "New Workflow";
  const title = await askTitle(dialog);
  if (title === undefined) return;
  const goal = await askText({ title: dialog, prompt: "Goal (optional)" });
  if (goal === undefined) return;
  const mode = await pickOne(MODES, { title: dialog, placeholder: "Approval mode" });
  if (!mode) return;
  const folder = await askFolder(dialog, await usualFolder(server, "workflow"));
  if (!folder) return;
  await create(services, "agentNotes.newWorkflow", {
    folder: folder.toString(),
    title,
    goal,
    approvalMode: mode.label,
  } satisfies NewWorkflowArgument);
}

export async function createTask(services: Services): Promise<void> {
  const { server } = services;
  const note = await services.subject.card();
  const workflow =
    (note?.kind === "item" ? undefined : note?.board) ??
    (await pickNote("Add Task", await headings(server, "workflow"), "There is no workflow to add a task to."));
  if (!workflow) return;
  const dialog = `Add Task to ${nameOf(workflow)}`;
  const title = await askTitle(dialog);
  if (title === undefined) return;
  const dependsOn = await askDependencies(dialog, (await server.boards(workflow.uri))?.board);
  if (!dependsOn) return;
  await create(services, "agentNotes.addTask", {
    uri: workflow.uri,
    title,
    depends_on: dependsOn,
  } satisfies AddTaskArgument);
}
