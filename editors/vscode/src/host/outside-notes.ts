import { Disposable, RelativePattern, Uri, workspace, type TextDocument } from "vscode";

/**
 * Outside the workspace, VS Code reloads a saved document only while it is on screen, so a move on a note in a
 * hidden tab would never show. A watcher on its folder is enough to make VS Code reload it.
 */
export function watchOutsideNotes(): Disposable {
  const watchers = new Map<TextDocument, Disposable>();
  const watch = (document: TextDocument) => {
    const { uri, languageId } = document;
    if (uri.scheme !== "file" || languageId !== "markdown" || workspace.getWorkspaceFolder(uri)) return;
    watchers.set(document, workspace.createFileSystemWatcher(new RelativePattern(Uri.joinPath(uri, ".."), "*.md")));
  };
  const forget = (document: TextDocument) => {
    watchers.get(document)?.dispose();
    watchers.delete(document);
  };
  workspace.textDocuments.forEach(watch);
  return Disposable.from(
    workspace.onDidOpenTextDocument(watch),
    workspace.onDidCloseTextDocument(forget),
    new Disposable(() => [...watchers.keys()].forEach(forget)),
  );
}
