import { commands, Uri, window, workspace, type ExtensionContext } from "vscode";
import type { Card } from "../shared/protocol";
import { AgentView } from "./agent-view";
import { archive } from "./archive-prompts";
import { BoardPanel } from "./board-panel";
import { CodeDiffs } from "./code-diffs";
import { createTask, createWorkflow } from "./create-prompts";
import { currentNote } from "./current-note";
import { Cursors } from "./cursors";
import { Drafts } from "./drafts";
import { drop, edit, undoDecision } from "./edit-prompts";
import { BOARD_VIEW_TYPE, openNote, REVIEW_VIEW_TYPE } from "./editors";
import { Executor } from "./execute";
import { foldLogs } from "./folds";
import type { InboxRow } from "./inbox-tree";
import { InboxView } from "./inbox-view";
import { createItem } from "./item-prompts";
import { LineRemarks } from "./line-remarks";
import { PATH_SETTING } from "./locate";
import { Merger } from "./merger";
import { advance, pickQuestion, pickWaiting } from "./move-prompts";
import { watchOutsideNotes } from "./outside-notes";
import { withQuestions } from "./questions";
import { ReviewPanel } from "./review-panel";
import { search } from "./search-picker";
import { LOG_SETTING, Server } from "./server";
import type { Services } from "./services";
import { Subject } from "./subject";
import { setUpProject } from "./terminal-commands";

let running: Server | undefined;

/** A menu passes what was clicked: a row of the inbox, an editor's URI, or from the palette nothing. */
type Clicked = Pick<InboxRow, "card"> | Uri | null | undefined;

function cardOf(clicked: Clicked) {
  return clicked && "card" in clicked ? clicked.card : undefined;
}

/** The server's own commands (`agentNotes.approve` and so on) exist only while it runs, so these have other names. */
function commandsOf(services: Services, board: BoardPanel, review: ReviewPanel, inbox: InboxView) {
  const { server, executor, subject } = services;
  const withServer = (run: (clicked: Clicked) => Promise<void> | void) => (clicked: Clicked) =>
    withQuestions(async () => {
      if (!(await server.isRunning())) await server.restart();
      if (await server.isRunning()) await run(clicked);
    });
  /** While the inbox refreshes, a row's menu can pass an empty argument. The note in focus is not meant then. */
  const onNote =
    (run: (card: Card | undefined) => Promise<void>) =>
    async (...clicked: Clicked[]) => {
      const card = cardOf(clicked[0]);
      if (card || clicked.length === 0 || clicked[0] instanceof Uri) await withServer(() => run(card))(undefined);
    };
  const decide = (move: "approve" | "reject", title: string) => async (given: Card | undefined) => {
    const card = given ?? (await pickWaiting(services, title));
    if (card) await executor.makeMove(card, move);
  };
  return {
    advanceNote: onNote((card) => advance(services, card)),
    approveNote: onNote(decide("approve", "Approve")),
    rejectNote: onNote(decide("reject", "Reject")),
    answerQuestion: onNote(async (given) => {
      const card = given ?? (await pickQuestion(services));
      if (card) await executor.makeMove(card, "answer");
    }),
    reviewNote: withServer(async (clicked) => {
      const meant = clicked ? (cardOf(clicked) ?? (await currentNote(server))) : await subject.card();
      review.show(meant?.uri);
    }),
    editNote: onNote((card) => edit(services, card)),
    dropNote: onNote((card) => drop(services, card)),
    archiveNote: onNote((card) => archive(services, false, card)),
    unarchiveNote: onNote((card) => archive(services, true, card)),
    undoDecision: onNote((card) => undoDecision(services, card)),
    createWorkflow: withServer(() => createWorkflow(services)),
    createTask: withServer(() => createTask(services)),
    createItem: withServer(() => createItem(services)),
    searchNotes: withServer(() => search(server)),
    showBoard: async (clicked: Clicked) => {
      const meant = clicked ? cardOf(clicked)?.uri : await subject.board();
      board.show(meant ?? (await currentNote(server))?.uri);
    },
    showInbox: () => inbox.focus(),
    restartServer: () => server.restart(),
    openNote,
  };
}

export function activate(context: ExtensionContext): void {
  const { extensionUri, subscriptions } = context;
  const server: Server = new Server(context, {
    onShown: (lenses) => executor.gestures.sawLenses(lenses),
    onCommand: (command, argument) => executor.executeClicked(command, argument),
  });
  const drafts = new Drafts(context.workspaceState);
  const executor: Executor = new Executor(server, drafts);
  const services = { server, executor, drafts, subject: new Subject(server) };
  const board = new BoardPanel(services, extensionUri);
  const codeDiffs = new CodeDiffs(server);
  const review = new ReviewPanel(services, codeDiffs, extensionUri);
  const inbox = new InboxView(services);
  subscriptions.push(
    codeDiffs,
    new LineRemarks(drafts),
    services.subject,
    inbox,
    new AgentView(services, extensionUri),
    new Merger(server),
    new Cursors(),
    foldLogs(server),
    commands.registerCommand("agentNotes.setUpProject", () => setUpProject(context.extensionPath)),
    watchOutsideNotes(),
    window.registerWebviewPanelSerializer(BOARD_VIEW_TYPE, board),
    window.registerWebviewPanelSerializer(REVIEW_VIEW_TYPE, review),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(PATH_SETTING) || change.affectsConfiguration(LOG_SETTING)) void server.restart();
    }),
  );
  for (const [name, run] of Object.entries(commandsOf(services, board, review, inbox))) {
    subscriptions.push(commands.registerCommand(`agentNotes.${name}`, run));
  }
  running = server;
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
