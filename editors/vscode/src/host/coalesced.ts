import { setTimeout as pause } from "node:timers/promises";
import type { LogOutputChannel } from "vscode";
import { messageOf } from "./text";

const REST_MS = 50;

/** Wraps a view's refresh so that a burst of changes costs one request at a time, and the last change is never missed. */
export function coalesced(log: LogOutputChannel, refresh: () => Promise<void>): () => void {
  let isBusy = false;
  let isWanted = false;
  async function drain(): Promise<void> {
    isBusy = true;
    while (isWanted) {
      isWanted = false;
      await refresh().catch((error: unknown) => log.warn(`A view was not refreshed: ${messageOf(error)}`));
      await pause(REST_MS);
    }
    isBusy = false;
  }
  return () => {
    isWanted = true;
    if (!isBusy) void drain();
  };
}
