import {
  commands,
  EventEmitter,
  window,
  workspace,
  type CodeLens,
  type ExtensionContext,
  type TextDocument,
} from "vscode";
import {
  ExecuteCommandRequest,
  LanguageClient,
  MessageType,
  RevealOutputChannelOn,
  ShowMessageNotification,
  State,
} from "vscode-languageclient/node";
import type {
  ArchiveChoices,
  ArchiveChoicesArgument,
  BoardArgument,
  Boards,
  Card,
  CodeDiff,
  CodeDiffArgument,
  CommandResult,
  Context,
  FileChanged,
  Inbox,
  ItemChoices,
  ItemChoicesArgument,
  MergeArgument,
  MergeResult,
  Review,
  SearchArgument,
  SearchResults,
} from "../shared/protocol";
import { DirtyMarks } from "./dirty-marks";
import { locateServer, PATH_SETTING, versionOf } from "./locate";
import { messageOf, notify } from "./text";

const DOCUMENTS = [
  { scheme: "file", language: "markdown" },
  { scheme: "file", pattern: "**/.agent-notes.yaml" },
  { scheme: "file", pattern: "**/.taskorchestrator/config.yaml" },
];

export const LOG_SETTING = "agentNotes.server.log";

export type Argument = Record<string, unknown>;

export interface LensListener {
  onShown(lenses: CodeLens[]): void;
  /** Also for a code action. */
  onCommand(command: string, argument: Argument): Promise<unknown>;
}

/** The language server across restarts. Its requests give `undefined` while it is not running. */
export class Server {
  private readonly changed = new EventEmitter<void>();
  /** Fires when a board, the inbox or a note may have changed, and when the server starts or stops. */
  readonly onDidChange = this.changed.event;
  private readonly fileChanged = new EventEmitter<FileChanged>();
  /** Fires when the file under an unsaved note has changed. */
  readonly onDidChangeFile = this.fileChanged.event;
  private readonly executed = new EventEmitter<string>();
  /** Fires with the URI of the note that a command was about. */
  readonly onDidExecute = this.executed.event;
  readonly log = window.createOutputChannel("Agent Notes", { log: true });
  private client: LanguageClient | undefined;
  private marks: DirtyMarks | undefined;
  private settled: Promise<void> = Promise.resolve();

  constructor(
    private readonly context: ExtensionContext,
    private readonly lenses: LensListener,
  ) {}

  restart(): Promise<void> {
    return (this.settled = this.stop().then(() => this.start()));
  }

  stop(): Promise<void> {
    return (this.settled = this.settled.then(async () => {
      const client = this.client;
      this.client = undefined;
      this.marks?.dispose();
      await client?.dispose().catch((error: unknown) => this.log.warn(messageOf(error)));
    }));
  }

  refreshViews(): void {
    this.changed.fire();
  }

  async isRunning(): Promise<boolean> {
    return (await this.running()) !== undefined;
  }

  async boards(uri?: string, options?: Omit<BoardArgument, "uri">): Promise<Boards | undefined> {
    return (await this.running())?.sendRequest("agentNotes/board", { uri, ...options });
  }

  async itemChoices(argument: ItemChoicesArgument): Promise<ItemChoices | undefined> {
    return (await this.running())?.sendRequest("agentNotes/itemChoices", argument);
  }

  async inbox(): Promise<Inbox | undefined> {
    return (await this.running())?.sendRequest("agentNotes/inbox", {});
  }

  async search(argument: SearchArgument): Promise<SearchResults | undefined> {
    return (await this.running())?.sendRequest("agentNotes/search", argument);
  }

  async archiveChoices(argument: ArchiveChoicesArgument): Promise<ArchiveChoices | undefined> {
    return (await this.running())?.sendRequest("agentNotes/archiveChoices", argument);
  }

  /** `null` for a file that is not an agent note. */
  async note(uri: string): Promise<Context | null | undefined> {
    return (await this.running())?.sendRequest("agentNotes/note", { uri });
  }

  async review(uri: string): Promise<Review | undefined> {
    return (await this.running())?.sendRequest("agentNotes/review", { uri });
  }

  async codeDiff(argument: CodeDiffArgument): Promise<CodeDiff | undefined> {
    return (await this.running())?.sendRequest("agentNotes/codeDiff", argument);
  }

  /** `null` for a note that is not open, or has no file. */
  async merge(document: TextDocument, options?: Omit<MergeArgument, "uri">): Promise<MergeResult | null | undefined> {
    return (await this.running())?.sendRequest("agentNotes/merge", { uri: document.uri.toString(), ...options });
  }

  /** Keeps the text that an unsaved note descends from, for the next server. */
  async rememberBase(document: TextDocument): Promise<void> {
    const isNote = document.languageId === "markdown" && (await this.note(document.uri.toString()));
    if (isNote) this.marks?.keepBase(document, (await this.merge(document))?.base);
  }

  /** `null` when the user has made none. */
  async lastDecision(): Promise<Card | null | undefined> {
    return (await this.running())?.sendRequest("agentNotes/lastDecision", {});
  }

  async execute(command: string, argument: Argument): Promise<CommandResult> {
    const client = await this.running();
    if (!client) throw new Error("The agent-notes server is not running.");
    const params = { command, arguments: [argument] };
    const result = (await client.sendRequest(ExecuteCommandRequest.type, params)) as CommandResult;
    if (command !== "agentNotes.merge") this.executed.fire(result.uri);
    return result;
  }

  private async running(): Promise<LanguageClient | undefined> {
    await this.settled;
    return this.client?.isRunning() ? this.client : undefined;
  }

  private async start(): Promise<void> {
    try {
      const binary = locateServer(this.context.extensionPath);
      this.log.info(`Starting ${await versionOf(binary)} from ${binary}`);
      this.client = this.createClient(binary);
      await this.client.start();
    } catch (error) {
      void this.offerHelp(messageOf(error));
    }
    this.changed.fire();
  }

  private createClient(command: string): LanguageClient {
    const level = workspace.getConfiguration().get<string>(LOG_SETTING)?.trim();
    const env = level ? { ...process.env, AGENT_NOTES_LOG: level } : process.env;
    const warn = (error: unknown) => this.log.warn(messageOf(error));
    const marks = new DirtyMarks(
      this.context.workspaceState,
      (mark) => client.isRunning() && void client.sendNotification("agentNotes/dirty", mark).catch(warn),
      (document) => void this.rememberBase(document).catch(warn),
    );
    this.marks = marks;
    const client: LanguageClient = new LanguageClient(
      "agentNotes",
      "Agent Notes",
      { command, args: ["lsp"], options: { env } },
      {
        documentSelector: DOCUMENTS,
        initializationOptions: { reloadsFromDisk: true, mergesWithFile: true },
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        middleware: {
          executeCommand: (name, [argument]) => this.lenses.onCommand(name, { ...(argument as Argument) }),
          provideCodeLenses: async (document, token, next) => {
            const lenses = await next(document, token);
            this.lenses.onShown(lenses ?? []);
            return lenses;
          },
          didOpen: async (document, next) => {
            await next(document);
            marks.report(document);
          },
        },
      },
    );
    client.onNotification("agentNotes/boardChanged", () => this.changed.fire());
    client.onNotification("agentNotes/fileChanged", (change: FileChanged) => this.fileChanged.fire(change));
    // Replaces the client's own handler, which would let a file name become a link.
    client.onNotification(ShowMessageNotification.type, ({ type, message }) => void notify(type, message));
    client.onDidChangeState(({ newState }) => {
      if (newState !== State.Starting) this.changed.fire();
    });
    return client;
  }

  private async offerHelp(problem: string): Promise<void> {
    this.log.error(problem);
    const choice = await notify(MessageType.Error, problem, "Open Setting", "Try Again");
    if (choice === "Open Setting") await commands.executeCommand("workbench.action.openSettings", PATH_SETTING);
    if (choice === "Try Again") await this.restart();
  }
}
