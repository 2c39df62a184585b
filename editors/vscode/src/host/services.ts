import type { Drafts } from "./drafts";
import type { Executor } from "./execute";
import type { Server } from "./server";
import type { Subject } from "./subject";

/** What the views and the prompts share. */
export interface Services {
  server: Server;
  executor: Executor;
  drafts: Drafts;
  subject: Subject;
}
