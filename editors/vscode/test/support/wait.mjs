import { setTimeout as pause } from "node:timers/promises";

/** Generous, because CI shares two cores; a passing test never waits this long. */
export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 60_000);
/** For a step inside `eventually`, which is tried again if it times out. */
export const BRIEFLY = { timeout: 5000 };
const POLL_MS = 100;

/** Repeats `attempt` until it stops throwing. When time is up, its last error is the failure. */
export async function eventually(attempt) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await pause(POLL_MS);
  }
}
