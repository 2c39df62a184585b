import { commands, workspace } from "vscode";
import { MessageType } from "vscode-languageclient/node";
import { fullNameOf, keyOf } from "../shared/cards";
import type { Card } from "../shared/protocol";
import { notify } from "./text";

function decisionOf(card: Card): string {
  return `${keyOf(card)} ${card.gate ?? ""}`;
}

/** Raises one notification for what waits now and did not before, if the setting asks for it. */
export async function announceNewDecisions(before: Card[], now: Card[]): Promise<void> {
  if (!workspace.getConfiguration().get("agentNotes.notifyOfDecisions")) return;
  const known = new Set(before.map(decisionOf));
  const [first, ...others] = now.filter((card) => !known.has(decisionOf(card)));
  if (!first) return;
  const more = others.length > 0 ? `, and so do ${others.length} more` : "";
  const isAtGate = first.gate !== "question" && first.gate !== "close";
  const why = isAtGate ? `at its ${first.gate ?? ""} gate` : first.question ? "for your answer" : "to be closed";
  const message = `${fullNameOf(first)} waits ${why}${more}.`;
  if (await notify(MessageType.Info, message, "Review")) {
    await commands.executeCommand("agentNotes.reviewNote", { card: first });
  }
}
