// The questions of one command, one after the other. VS Code's own `showInputBox` and `showQuickPick` give the focus
// back to the editor between two questions, and whoever types on writes into their note.

import { window, type InputBox, type QuickPick, type QuickPickItem } from "vscode";
import { StrayKeys, windowCaughtUp } from "./edits";
import { withoutLinks } from "./text";

/** Where the keys go until the next question shows. */
interface Predecessor {
  /** What was typed there so far, and is meant for the next question. */
  typedSoFar(): string;
  /** Call it once the next question has been shown. Gives all that was typed there. */
  finish(): Promise<string>;
  dispose(): void;
}

let predecessor: Predecessor | undefined;

/** Runs a command that may ask questions. */
export async function withQuestions<T>(run: () => Promise<T> | T): Promise<T> {
  closeQuestions();
  const editor = window.activeTextEditor;
  if (editor) {
    const strays = new StrayKeys(editor.document, editor.document.offsetAt(editor.selection.active));
    predecessor = { typedSoFar: () => "", finish: () => strays.remove(), dispose: () => strays.dispose() };
  }
  try {
    return await run();
  } finally {
    closeQuestions();
  }
}

/** The last answer stays on screen until this is called, or the next question takes its place. */
export function closeQuestions(): void {
  predecessor?.dispose();
  predecessor = undefined;
}

/** Shows `input`. Gives the first letters of its answer that reached it too late to be put in its field. */
async function show(input: InputBox | QuickPick<QuickPickItem>, isSuggestion = false): Promise<string> {
  const earlier = predecessor;
  predecessor = undefined;
  const soFar = input.value ? "" : (earlier?.typedSoFar() ?? "");
  const start = isSuggestion && input.value ? 0 : input.value.length + soFar.length;
  input.value += soFar;
  // Set any later, it would move the caret of someone who is typing.
  if ("valueSelection" in input) input.valueSelection = [start, input.value.length];
  input.ignoreFocusOut = true;
  input.show();
  return ((await earlier?.finish()) ?? "").slice(soFar.length);
}

function keepOpen(input: InputBox | QuickPick<QuickPickItem>): void {
  const answered = input.value.length;
  const typedSoFar = () => input.value.slice(answered);
  const finish = async () => {
    await windowCaughtUp();
    input.dispose();
    return typedSoFar();
  };
  predecessor = { typedSoFar, finish, dispose: () => input.dispose() };
}

export interface TextQuestion {
  title: string;
  prompt: string;
  value?: string;
  /** The value is selected, so that typing replaces it. */
  isSuggestion?: boolean;
  /** Said of an empty answer, which is then not taken. */
  ifEmpty?: string;
  onTyping?: (text: string) => void;
}

/** `undefined` after Escape. */
export function askText(question: TextQuestion): Promise<string | undefined> {
  const { title, prompt, value = "", isSuggestion, ifEmpty, onTyping } = question;
  const box = Object.assign(window.createInputBox(), { title, prompt: withoutLinks(prompt), value });
  const early = show(box, isSuggestion);
  const known = box.value.length;
  const answer = async (typed: string) => {
    const [late, at] = [(await early).replace(/\r?\n/g, ""), isSuggestion && value ? 0 : known];
    return typed.slice(0, at) + late + typed.slice(at);
  };
  void early.then((late) => late.trim() && (box.prompt = withoutLinks(`${prompt} (begins with “${late}”)`)));
  return new Promise((resolve) => {
    const subscriptions = [
      box.onDidChangeValue((typed) => {
        box.validationMessage = undefined;
        void answer(typed).then(onTyping);
      }),
      box.onDidAccept(() => {
        if (ifEmpty && !box.value.trim()) {
          box.validationMessage = ifEmpty;
          return;
        }
        subscriptions.forEach((subscription) => void subscription.dispose());
        keepOpen(box);
        resolve(answer(box.value));
      }),
      box.onDidHide(() => {
        box.dispose();
        resolve(undefined);
      }),
    ];
  });
}

export interface ListQuestion {
  title: string;
  placeholder?: string;
}

function askFromList<T extends QuickPickItem>(list: QuickPick<T>, question: ListQuestion): Promise<T[] | undefined> {
  Object.assign(list, question, { matchOnDescription: true });
  void show(list);
  return new Promise((resolve) => {
    const subscriptions = [
      list.onDidAccept(() => {
        if (!list.canSelectMany && list.selectedItems.length === 0) return;
        subscriptions.forEach((subscription) => void subscription.dispose());
        keepOpen(list);
        resolve([...list.selectedItems]);
      }),
      list.onDidHide(() => {
        list.dispose();
        resolve(undefined);
      }),
    ];
  });
}

export async function pickOne<T extends QuickPickItem>(items: T[], question: ListQuestion): Promise<T | undefined> {
  return (await askFromList(Object.assign(window.createQuickPick<T>(), { items }), question))?.[0];
}

/** Those that are `picked` start out chosen. */
export function pickSeveral<T extends QuickPickItem>(items: T[], question: ListQuestion): Promise<T[] | undefined> {
  const selectedItems = items.filter((item) => item.picked);
  return askFromList(
    Object.assign(window.createQuickPick<T>(), { canSelectMany: true, items, selectedItems }),
    question,
  );
}
