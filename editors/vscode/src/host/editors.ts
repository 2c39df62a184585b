import { Range, TabInputWebview, Uri, ViewColumn, window, type TextDocument } from "vscode";

export const BOARD_VIEW_TYPE = "agentNotes.board";
export const REVIEW_VIEW_TYPE = "agentNotes.review";

/** The document in focus; while the board or a panel has the focus, the first one on screen. */
export function currentDocument(): TextDocument | undefined {
  const editors = [window.activeTextEditor, ...window.visibleTextEditors];
  return editors.find((editor) => editor?.document.uri.scheme === "file")?.document;
}

function columnClearOfViews(): ViewColumn {
  const { activeTabGroup, all } = window.tabGroups;
  const clear = [activeTabGroup, ...all].find(({ activeTab }) => {
    const viewType = activeTab?.input instanceof TabInputWebview ? activeTab.input.viewType : "";
    return !viewType.endsWith(BOARD_VIEW_TYPE) && !viewType.endsWith(REVIEW_VIEW_TYPE);
  });
  return clear?.viewColumn ?? ViewColumn.Beside;
}

export async function openNote(uri: string, line?: number): Promise<void> {
  const selection = line === undefined ? undefined : new Range(line, 0, line, 0);
  await window.showTextDocument(Uri.parse(uri), { viewColumn: columnClearOfViews(), selection });
}
