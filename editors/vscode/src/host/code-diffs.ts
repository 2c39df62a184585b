import { commands, Uri, window, workspace, type Disposable, type TextDocumentContentProvider } from "vscode";
import type { CodeDiff, CodeDiffArgument } from "../shared/protocol";
import type { Server } from "./server";

const SCHEME = "agent-notes-code";
/** A difference holds up to 16 MiB of text. One that was let go is asked for again. */
const MOST_KEPT = 4;

/** The query of a URI. It is enough to ask for the text again. */
interface Source extends CodeDiffArgument {
  from: string;
  to: string;
  side: "before" | "after";
  /** The file's place in the difference. */
  index: number;
}

/** The note and the file that a document is the submitted side of. */
export function submittedFileOf(document: Uri): { note: string; path: string } | undefined {
  const source = document.scheme === SCHEME ? (JSON.parse(document.query) as Source) : undefined;
  return source?.side === "after" ? { note: source.uri, path: document.path.slice(1) } : undefined;
}

/** Opens a task's code in VS Code's own diff editor, and serves the texts of both sides. */
export class CodeDiffs implements TextDocumentContentProvider, Disposable {
  private kept: { uri: string; diff: CodeDiff }[] = [];
  private readonly registration = workspace.registerTextDocumentContentProvider(SCHEME, this);

  constructor(private readonly server: Server) {}

  dispose(): void {
    this.registration.dispose();
  }

  /** With `path`, that one file alone. */
  async open(argument: CodeDiffArgument, path?: string): Promise<void> {
    const { title, from, to, files } = await this.load(argument);
    const rows = files.map((file, index) => {
      const uriOf = (side: Source["side"], name: string) => {
        const source: Source = { ...argument, from, to, side, index };
        return Uri.from({ scheme: SCHEME, path: `/${name}`, query: JSON.stringify(source) });
      };
      return { file, before: uriOf("before", file.oldPath ?? file.path), after: uriOf("after", file.path) };
    });
    const only = rows.find(({ file }) => file.path === path);
    if (only) {
      // Both sides are text. Left to choose by the name, VS Code would hand a picture's to its image viewer.
      const asText = { override: false };
      await commands.executeCommand("vscode.diff", only.before, only.after, `${only.file.path} (${title})`, asText);
    } else if (rows.length === 0) {
      void window.showInformationMessage("No code changed.");
    } else {
      // A side that is left out marks the file as added or deleted.
      const resources = rows.map(({ file, before, after }) => [
        after,
        file.before === undefined ? undefined : before,
        file.after === undefined ? undefined : after,
      ]);
      await commands.executeCommand("vscode.changes", title, resources);
    }
  }

  async provideTextDocumentContent(document: Uri): Promise<string> {
    const { uri, sinceRejection, from, to, side, index } = JSON.parse(document.query) as Source;
    const isMeant = (diff: CodeDiff) => diff.from === from && diff.to === to;
    const kept = this.kept.find((each) => each.uri === uri && isMeant(each.diff));
    const diff = kept?.diff ?? (await this.load({ uri, sinceRejection }));
    if (!isMeant(diff)) throw new Error("The task's code has changed since. Open it from the review again.");
    return diff.files[index]?.[side] ?? "";
  }

  private async load(argument: CodeDiffArgument): Promise<CodeDiff> {
    const diff = await this.server.codeDiff(argument);
    if (!diff) throw new Error("The agent-notes server is not running.");
    this.kept = [{ uri: argument.uri, diff }, ...this.kept].slice(0, MOST_KEPT);
    return diff;
  }
}
