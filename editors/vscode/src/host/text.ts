// VS Code turns some plain strings into links and icons. Text from a note must not become either.

import { MessageType } from "vscode-languageclient/node";
import { window } from "vscode";

/** For notifications and input prompts, where `[label](command:…)` is a live link. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

/** For quick picks and the status bar, where `$(name)` is an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "$\u200b(");
}

export function notify(type: MessageType, message: string, ...buttons: string[]): Thenable<string | undefined> {
  const text = withoutLinks(message);
  if (type === MessageType.Error) return window.showErrorMessage(text, ...buttons);
  if (type === MessageType.Warning) return window.showWarningMessage(text, ...buttons);
  return window.showInformationMessage(text, ...buttons);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
