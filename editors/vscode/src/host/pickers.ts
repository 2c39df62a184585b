import * as path from "node:path";
import { Uri, window, workspace, type QuickPickItem } from "vscode";
import { MessageType } from "vscode-languageclient/node";
import { boardNameOf, gateNameOf, nameOf } from "../shared/cards";
import type { Card } from "../shared/protocol";
import { askText, pickOne } from "./questions";
import { notify, withoutIcons } from "./text";

type Named = Pick<Card, "uri" | "id" | "title" | "kind" | "board" | "gate">;

export function choiceOf<T extends Named>(note: T): QuickPickItem & { note: T } {
  const file = workspace.asRelativePath(Uri.parse(note.uri));
  const description = [note.kind !== "workflow" && boardNameOf(note), gateNameOf(note), file];
  return {
    note,
    label: withoutIcons(nameOf(note)),
    description: withoutIcons(description.filter(Boolean).join(" · ")),
  };
}

export async function pickNote<T extends Named>(title: string, notes: T[], ifNone: string): Promise<T | undefined> {
  if (notes.length > 0) return (await pickOne(notes.map(choiceOf), { title }))?.note;
  void notify(MessageType.Info, ifNone);
  return undefined;
}

export function askTitle(title: string): Promise<string | undefined> {
  return askText({ title, prompt: "Title", ifEmpty: "Give it a few words." });
}

/** A folder, typed relative to the workspace. It need not exist yet. */
export async function askFolder(title: string, suggested: Uri | undefined): Promise<Uri | undefined> {
  const folders = workspace.workspaceFolders ?? [];
  if (folders.length === 0) {
    const options = { title, defaultUri: suggested, canSelectFolders: true, canSelectFiles: false };
    return (await window.showOpenDialog(options))?.[0];
  }
  const home = suggested && workspace.getWorkspaceFolder(suggested);
  const root = home ?? (folders.length === 1 ? folders[0] : await window.showWorkspaceFolderPick());
  if (!root) return undefined;
  const usual = home ? path.relative(root.uri.fsPath, suggested.fsPath) || "." : "notes";
  const typed = await askText({ title, prompt: "Folder, relative to the workspace", value: usual, isSuggestion: true });
  return typed === undefined ? undefined : Uri.file(path.resolve(root.uri.fsPath, typed.trim()));
}
