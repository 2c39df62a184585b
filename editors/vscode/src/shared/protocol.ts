// The parts of the server's protocol that the extension reads. See docs/protocol.md.

export interface Heading {
  uri: string;
  kind: "workflow" | "item";
  id: string;
  title: string;
  waiting: number;
  finished: number;
  total: number;
}

export interface Board extends Heading {
  workflow?: Card;
  mode?: string;
  columns: Column[];
  runs: Card[];
  problems: string[];
}

export interface Column {
  status: string;
  cards: Card[];
}

export interface Boards {
  boards: Heading[];
  board: Board | null;
}

export interface Card {
  uri: string;
  kind: string;
  id: string;
  title: string;
  status: string;
  label?: string;
  owner?: string;
  claimExpiresAt?: string;
  parent?: string;
  workflowId?: string;
  updatedAt: string;
  revision: string;
  gate?: string;
  fault?: string;
  waitsFor: Dependency[];
  holdsBack: string[];
  missingNotes: string[];
  moves: Offer[];
}

export interface Dependency {
  id: string;
  status: string;
  met: boolean;
  missing: boolean;
}

export interface Offer {
  move: string;
  to: string;
  title: string;
  heldBack?: string;
}

export interface Note extends Card {
  mode?: string;
  workflow?: Card;
  notes: WantedNote[];
  tasks: Card[];
  events: LoggedEvent[];
}

export interface WantedNote {
  key: string;
  role: string;
  required: boolean;
  filled: boolean;
  description: string;
  guidance: string;
}

export interface LoggedEvent {
  type: string;
  actor: string;
  at: string;
  status?: string;
  summary?: string;
  details?: unknown;
  line: number;
}

export type Inbox = Record<"waiting" | "ready" | "stuck", Card[]>;

export interface CommandResult {
  uri: string;
  saved: boolean;
  message: string;
}
