import { Uri, window, workspace } from "vscode";
import { LSPErrorCodes, MessageType, ResponseError } from "vscode-languageclient/node";
import { fullNameOf } from "../shared/cards";
import type { Card, CommandResult, MoveArgument } from "../shared/protocol";
import type { Drafts } from "./drafts";
import { openNote } from "./editors";
import { Gestures } from "./gestures";
import { askText, closeQuestions, pickOne, withQuestions } from "./questions";
import type { Argument, Server } from "./server";
import { messageOf, notify, withoutIcons, withoutLinks } from "./text";

const CONFIRMATION_MS = 6000;
const DECISIONS = ["agentNotes.approve", "agentNotes.reject"];
const ANSWER = "agentNotes.answer";
const MOVES = ["agentNotes.advance", ANSWER, ...DECISIONS];
const NEEDS_REASON: Record<string, "Reject" | "Drop" | undefined> = {
  "agentNotes.reject": "Reject",
  "agentNotes.drop": "Drop",
};

async function isConfirmed(question: string): Promise<boolean> {
  closeQuestions();
  // Not VS Code's usual "Cancel", which here would read as the answer "cancel the task".
  const [yes, no] = [{ title: "Yes" }, { title: "No", isCloseAffordance: true }];
  return (await window.showWarningMessage(withoutLinks(question), { modal: true }, yes, no)) === yes;
}

async function reportFailure({ uri }: Argument, error: unknown): Promise<void> {
  const isRefusal = error instanceof ResponseError && error.code === LSPErrorCodes.RequestFailed;
  const file = typeof uri === "string" ? workspace.asRelativePath(Uri.parse(uri)) : undefined;
  const message = file ? `${messageOf(error)} (${file})` : messageOf(error);
  // A button also makes VS Code show the whole message, not just its first line.
  const choice = await notify(
    isRefusal ? MessageType.Warning : MessageType.Error,
    message,
    file ? "Open Note" : "Close",
  );
  if (choice === "Open Note") await openNote(String(uri));
}

/** The status bar has room for the move alone, and not for long. */
function reportSuccess({ saved, message, heldBack, warnings = [] }: CommandResult): void {
  if (!saved) return;
  window.setStatusBarMessage(`$(check) ${withoutIcons(message)}`, CONFIRMATION_MS);
  if (heldBack !== undefined || warnings.length > 0) void notify(MessageType.Warning, message, "Close");
}

/**
 * Every write, whether from a lens, a quick fix, a view or the palette, goes through here. Each method gives
 * `undefined` when the user backed out, or after telling them why the command failed.
 */
export class Executor {
  readonly gestures = new Gestures();

  constructor(
    private readonly server: Server,
    private readonly drafts: Drafts,
  ) {}

  /** For a lens or a code action. */
  async executeClicked(command: string, argument: Argument): Promise<CommandResult | undefined> {
    if (MOVES.includes(command) && this.gestures.isRepeat()) return undefined;
    // Reject asks before it writes, and its reason may be on its way already.
    if (
      MOVES.includes(command) &&
      !NEEDS_REASON[command] &&
      command !== ANSWER &&
      this.gestures.haveLensesJustChanged(String(argument.uri))
    ) {
      window.setStatusBarMessage("$(warning) The note's moves have just changed. Click again.", CONFIRMATION_MS);
      return undefined;
    }
    return withQuestions(() => this.execute(command, argument));
  }

  /** `card` names the note in a question. */
  async execute(command: string, { confirm, ...argument }: Argument, card?: Card): Promise<CommandResult | undefined> {
    if (typeof confirm === "string" && !(await isConfirmed(confirm))) return undefined;
    if (command === ANSWER) return this.answer(argument, card);
    const verb = NEEDS_REASON[command];
    if (!verb) return this.send(command, argument);
    const uri = String(argument.uri);
    const reason = typeof argument.reason === "string" ? argument.reason : await this.askReason(verb, uri, card);
    if (reason === undefined) return undefined;
    const result = await this.send(command, { ...argument, reason: reason.trim() || undefined });
    this.drafts.keepReason(uri, result ? "" : reason);
    return result;
  }

  /** `card` is the note as the user saw it: the server refuses the move if it has changed since. */
  makeMove(card: Card, move: string, reason?: string): Promise<CommandResult | undefined> {
    const offer = card.moves.find((offered) => offered.move === move);
    const argument: MoveArgument = {
      uri: card.uri,
      expectedUpdatedAt: card.updatedAt || undefined,
      expectedRevision: card.revision,
      confirm: offer?.heldBack ? undefined : offer?.confirm,
    };
    // A question has no other decision than its answer.
    if (card.question && ["answer", "approve", "reject"].includes(move))
      return this.execute(ANSWER, { ...argument, answer: reason }, card);
    if (move === "approve" || move === "reject")
      return this.execute(`agentNotes.${move}`, { ...argument, reason }, card);
    argument[card.kind === "item" ? "trigger" : "to"] = move;
    return this.execute("agentNotes.advance", { ...argument });
  }

  private async answer(argument: Argument, card: Card | undefined): Promise<CommandResult | undefined> {
    const uri = String(argument.uri);
    const answer = typeof argument.answer === "string" ? argument.answer : await this.askAnswer(uri, card);
    if (answer === undefined) return undefined;
    const result = await this.send(ANSWER, { ...argument, answer });
    if (result) this.drafts.keepReason(uri, "");
    return result;
  }

  private async askAnswer(uri: string, given: Card | undefined): Promise<string | undefined> {
    const card = given ?? (await this.server.note(uri));
    if (!card?.question) return undefined;
    const { text, options } = card.question;
    const title = `Answer ${fullNameOf(card)}`;
    const choices = options.map((option) => ({ label: withoutIcons(option), option }));
    // It comes first, where a second Enter would land.
    const other = { label: "$(edit) Type an answer…", option: undefined };
    const choice = choices.length > 0 ? await pickOne([other, ...choices], { title: `${title}: ${text}` }) : other;
    if (choice !== other) return choice?.option;
    const onTyping = (typed: string) => this.drafts.keepReason(uri, typed);
    return askText({ title, prompt: text, value: this.drafts.reasonOf(uri), ifEmpty: "Type an answer.", onTyping });
  }

  /** It asks the server nothing first, because the user may be typing already. */
  private async askReason(verb: string, uri: string, card: Card | undefined): Promise<string | undefined> {
    const draft = this.drafts.reasonOf(uri);
    // The field has one line, and would drop the others' breaks.
    const oneLine = draft.replace(/\s*\n\s*/g, " ");
    const reason = await askText({
      title: `${verb} ${card ? fullNameOf(card) : workspace.asRelativePath(Uri.parse(uri))}`,
      prompt: verb === "Drop" ? "Why?" : "What has to change?",
      value: oneLine,
      onTyping: (text) => this.drafts.keepReason(uri, text),
    });
    return reason === oneLine ? draft : reason;
  }

  private async send(command: string, argument: Argument): Promise<CommandResult | undefined> {
    closeQuestions();
    try {
      const remarks = DECISIONS.includes(command) ? this.drafts.remarksOf(String(argument.uri)) : [];
      const sent = this.server.execute(command, remarks.length > 0 ? { ...argument, remarks } : argument);
      const result = await (MOVES.includes(command) ? this.gestures.during(sent) : sent);
      if (remarks.length > 0) this.drafts.keepRemarks(result.uri, []);
      if (result.withdrawnRejection) {
        this.drafts.keepReason(result.uri, result.withdrawnRejection.reason ?? "");
        this.drafts.keepRemarks(result.uri, result.withdrawnRejection.remarks ?? []);
      }
      reportSuccess(result);
      return result;
    } catch (error) {
      void reportFailure(argument, error);
      return undefined;
    } finally {
      this.server.refreshViews();
    }
  }
}
