// Generated from the server's types by `UPDATE_GENERATED=1 cargo test generated`. See docs/reference/protocol.md.

export interface About {
  uri?: string;
}

export interface AddTaskArgument {
  /** Any note of the workflow. */
  uri: string;
  expectedRevision?: string;
  /** Without it, the next free one. */
  id?: string;
  title: string;
  goal?: string;
  /** What the reviewer will hold the work against. */
  acceptance_criteria?: string;
  parent_id?: string;
  /** The tasks that must be verified or done before this one starts. */
  depends_on?: string[];
  /** A schema from the config. */
  item_type?: string;
  priority?: Priority;
  complexity?: number;
  /** Shell commands that prove the work. */
  checks?: string[];
  /** Globs of the files to change. */
  paths?: string[];
}

export interface Answer {
  question: string;
  answer: string;
  /** `user`, or `cli` for a command that nobody confirmed at a terminal. */
  answeredBy: string;
}

export interface ArchiveArgument {
  uri: string;
  /** The status to advance to. */
  to?: string;
  /** The trigger to advance an item by. */
  trigger?: string;
  /** As a code action gave it. */
  fix?: unknown;
  /** Why the note is rejected or dropped. */
  reason?: string;
  /** To the note's open question. */
  answer?: string;
  /** With an approval or a rejection. */
  remarks?: Remark[];
  summary?: string;
  /** What the editor should ask the user first. The server does not read it. */
  confirm?: string;
  /** The card's `updatedAt` when it was shown. */
  expectedUpdatedAt?: string;
  /** The card's `revision` when it was shown. */
  expectedRevision?: string;
  /** Take it out of the archive. */
  undo?: boolean;
}

export interface ArchiveChoice {
  uri: string;
  kind: Kind;
  id: string;
  title: string;
  board?: BoardName;
}

export interface ArchiveChoices {
  notes: ArchiveChoice[];
}

export interface ArchiveChoicesArgument {
  /** The archived notes, instead of those that can be archived. */
  undo?: boolean;
}

export type Archiving =
  | "archive"
  | "unarchive";

export type BlockKind =
  | "code"
  | "table";

export interface Board extends Heading {
  workflow?: Card;
  mode?: Mode;
  columns: Column[];
  runs: Card[];
  /** Missing dependencies and loops, in words. */
  problems: string[];
}

export interface BoardArgument {
  /** A note, or a folder of items. */
  uri?: string;
  filter?: BoardFilter;
}

export interface BoardFilter {
  /** Words, each of which is in its id, title, owner, label, type or tags. */
  text?: string;
  tag?: string;
  itemType?: string;
  priority?: Priority;
  /** Archived boards and cards show too. */
  withArchived?: boolean;
}

export interface BoardName {
  uri: string;
  id: string;
  title: string;
}

export interface Boards {
  boards: Heading[];
  /** The one that was asked for; failing that, the first with a decision waiting. */
  board: Board | null;
  filtered: Filtered;
  /** The config's `notes_dir`, where new notes belong. */
  notesFolder?: string;
}

export interface Card {
  uri: string;
  kind: Kind;
  id: string;
  title: string;
  status: string;
  label?: string;
  owner?: string;
  claimExpiresAt?: string;
  parent?: string;
  workflowId?: string;
  board?: BoardName;
  /** The last rejection, until an approval follows it. */
  rejection?: Rejection;
  /** What the user said about it in an approval. */
  remarks?: Remark[];
  /** What an agent asks the user. */
  question?: Question;
  /** Why it was blocked or has failed, unless that was by a rejection. */
  blockedReason?: string;
  /** Who is working on it. */
  progress?: Progress;
  /** The task or item during which this item was found. */
  foundIn?: string;
  /** It waits at a gate again after that rejection. */
  resubmitted?: boolean;
  /** It differs from what the user approved. */
  changed?: boolean;
  /** The user has approved its code, and the target branch lacks it. */
  unmerged?: boolean;
  /** How its checks stand on the code that was handed in, or else last checked. */
  checkSummary?: CheckSummary;
  /** It was taken out of the plan. */
  dropped?: boolean;
  /** It, or its workflow, is archived. */
  archived?: boolean;
  /** Which of the two the user can do. */
  archiving?: Archiving;
  /** A run's command, byte for byte. */
  command?: string;
  priority?: Priority;
  complexity?: number;
  itemType?: string;
  tags?: string[];
  relatesTo?: string[];
  /** The owner's claim has run out. */
  claimExpired?: boolean;
  updatedAt: string;
  revision: string;
  gate?: Gate;
  /** Why the note cannot be moved at all, or why its status is not to be trusted. */
  fault?: string;
  waitsFor: Dependency[];
  holdsBack: string[];
  missingNotes: string[];
  moves: Offer[];
}

export interface ChangedFile {
  /** From the top of the repository. */
  path: string;
  /** Where it was before a rename. */
  oldPath?: string;
  change: FileChangeKind;
  /** How many lines. Absent for a binary or a large file. */
  added?: number;
  removed?: number;
}

export type CheckState =
  | "passed"
  | "failed"
  | "notRun";

export interface CheckSummary {
  /** That of the worst. */
  state: CheckState;
  /** Such as "1 of 3 checks failed". */
  text: string;
}

export interface CodeChanges {
  /** The commit that the submitted one is compared with. */
  from: string;
  /** Such as "2 files, +10 -3". */
  summary: string;
  /** The first 200. */
  files: ChangedFile[];
  /** How many files changed. */
  total: number;
}

export interface CodeDiff {
  /** Names the task and the range. */
  title: string;
  /** The commits that are compared. */
  from: string;
  to: string;
  files: FileDiff[];
}

export interface CodeDiffArgument {
  /** A task. */
  uri: string;
  /** Only what changed since the submission that the user last rejected. */
  sinceRejection?: boolean;
}

export interface CodeReview {
  /** Absent on a detached head. */
  branch?: string;
  /** The one that was submitted, as the log has it. */
  commit?: string;
  /** How many files, other than notes, were not committed then. */
  uncommitted?: number;
  /** All that an approval lets through: what the branch brings to the target branch, less what is approved already. */
  whole?: CodeChanges;
  /** The changed files that the work's `paths` do not name. The first 200. */
  outsidePaths?: string[];
  /** Since the submission that the user last rejected. */
  sinceRejection?: CodeChanges;
  /** How many of the branch's last 200 commits came after the submission and changed more than notes. */
  movedOn: number;
  /** Where the code on the branch may differ from what is shown, in sentences. */
  warnings: string[];
  /** What is gone or cannot be read, in sentences. All that can still be shown is there. */
  problem?: string;
  /** This code came to the branch after the work was approved. */
  isLater?: boolean;
}

export interface Column {
  status: string;
  cards: Card[];
}

export type CommandName =
  | "agentNotes.advance"
  | "agentNotes.approve"
  | "agentNotes.reject"
  | "agentNotes.answer"
  | "agentNotes.close"
  | "agentNotes.undo"
  | "agentNotes.confirm"
  | "agentNotes.edit"
  | "agentNotes.drop"
  | "agentNotes.archive"
  | "agentNotes.fix"
  | "agentNotes.merge"
  | "agentNotes.openLive"
  | "agentNotes.newWorkflow"
  | "agentNotes.addTask"
  | "agentNotes.newItem";

export interface CommandResult extends Moved {
  uri: string;
  /** False when the edit went into a buffer. */
  saved: boolean;
  /** One line for the user. */
  message: string;
}

export interface Context extends Card {
  mode?: Mode;
  /** The commands that must pass, the config's too. */
  checks?: string[];
  paths?: string[];
  sections: Prose[];
  notes: RequiredSection[];
  answers?: Answer[];
  events: LoggedEvent[];
  workflow?: Card;
  /** The workflow's tasks, or the folder's items. */
  tasks: Card[];
  /** The line of each event's heading, from zero, for an editor to fold the log by. */
  eventHeadings: number[];
}

export interface Dependency {
  id: string;
  status: string;
  met: boolean;
  missing: boolean;
}

export type DifferenceKind =
  | "added"
  | "removed"
  | "edited";

export interface DirtyMark {
  uri: string;
  dirty: boolean;
  /** For typing that is older than this server: the `base` of the last `agentNotes/merge`. */
  base?: string;
}

export interface EditArgument {
  uri: string;
  expectedRevision?: string;
  title?: string;
  /** For an item, its description. */
  goal?: string;
  acceptanceCriteria?: string;
  parentId?: string;
  dependsOn?: string[];
  priority?: Priority;
  itemType?: string;
  tags?: string[];
  traits?: string[];
  complexity?: number;
  unblockAt?: Record<string, string>;
  relatesTo?: string[];
  /** Shell commands that prove the work. */
  checks?: string[];
  /** Globs of the files to change. */
  paths?: string[];
}

export type FileChangeKind =
  | "added"
  | "modified"
  | "renamed"
  | "deleted";

export interface FileChanged {
  uri: string;
  /** The user has asked for the merge, so it is made even with conflicts. */
  asked: boolean;
}

export interface FileDiff {
  /** From the top of the repository. */
  path: string;
  /** Where it was before a rename. */
  oldPath?: string;
  change: FileChangeKind;
  /** How many lines. Absent for a binary or a large file. */
  added?: number;
  removed?: number;
  /** Absent for an added file. For a binary or a large file, or a submodule, one line that says so. */
  before?: string;
  /** Absent for a deleted file. */
  after?: string;
  /** The two as a unified diff, with its heading. */
  patch: string;
}

export interface FileTarget {
  path: string;
  sinceRejection: boolean;
}

export interface Filtered {
  /** How many cards were left out. */
  hidden: number;
  tags: string[];
  types: string[];
  priorities: Priority[];
}

export type Gate =
  | "plan"
  | "action"
  | "review"
  | "release"
  | "change"
  | "question"
  | "close";

export interface Heading {
  uri: string;
  kind: Kind;
  id: string;
  title: string;
  waiting: number;
  finished: number;
  total: number;
}

export interface Inbox {
  waiting: Card[];
  ready: Card[];
  stuck: Card[];
  inProgress: Card[];
  /** Approved work whose code the target branch lacks. */
  unmerged: Card[];
  /** Only when it was asked for. */
  archived?: Card[];
}

export interface ItemChoice {
  id: string;
  title: string;
  status: string;
}

export interface ItemChoices {
  /** First comes the item without a type. Empty when the config has no types. */
  types: TypeChoice[];
  /** The usual one comes first. */
  priorities: PriorityChoice[];
  /** What can be its parent or a dependency: the open items, then the finished ones. */
  items: ItemChoice[];
  /** Why the types are unknown. */
  problem?: string;
}

export interface ItemChoicesArgument {
  /** It need not exist yet. */
  folder: string;
}

export type Kind =
  | "workflow"
  | "task"
  | "run"
  | "runs"
  | "reviews"
  | "output"
  | "item";

export interface Lease {
  key: string;
  mode: LeaseMode;
  /** When it ends, if the item is still in `work` then. */
  until: string;
}

export type LeaseMode =
  | "exclusive"
  | "advisory";

export type LineAction =
  | "diff"
  | "diffSinceRejection"
  | "wholePlan"
  | "confirm"
  | "sign"
  | "runChecks";

export interface LoggedEvent {
  /** What happened, such as `TaskStatusChanged` or `EvidenceAdded`. */
  type: string;
  /** Who did it: `user`, `cli`, or `mcp:<client>`. */
  actor: string;
  /** When, as an RFC 3339 time. */
  at: string;
  /** The status that the note reached. */
  status?: string;
  /** The id of the note that it is about. */
  nodeId?: string;
  /** One line for whoever reads the log. */
  summary?: string;
  /** Anything else. A state event has `from`, and the `mode` that was in force. */
  details?: unknown;
  /** From zero. */
  line: number;
}

export type MatchedIn =
  | "title"
  | "metadata"
  | "section"
  | "log";

export interface MergeArgument {
  uri: string;
  /** The text that `text` descends from. Without it, the file as the buffer last agreed with it. */
  base?: string;
  /** Without it, the buffer's. */
  text?: string;
  /** The editor is about to save, so other writers wait until it has. */
  beforeSave?: boolean;
}

export interface MergeResult {
  /** It has git's markers around each conflict. */
  text: string;
  /** What it was merged with. */
  fileText: string;
  /** What both descend from. Empty when that is unknown. */
  base: string;
  hasConflicts: boolean;
  /** The buffer's version. */
  version: number;
}

export interface MissingCommit {
  /** The dependency. */
  id: string;
  branch?: string;
  commit: string;
  /** What to do about it. */
  message: string;
}

export type Mode =
  | "autonomous"
  | "plan"
  | "action"
  | "review"
  | "release"
  | "manual";

export interface MoveArgument {
  uri: string;
  /** The status to advance to. */
  to?: string;
  /** The trigger to advance an item by. */
  trigger?: string;
  /** As a code action gave it. */
  fix?: unknown;
  /** Why the note is rejected or dropped. */
  reason?: string;
  /** To the note's open question. */
  answer?: string;
  /** With an approval or a rejection. */
  remarks?: Remark[];
  summary?: string;
  /** What the editor should ask the user first. The server does not read it. */
  confirm?: string;
  /** The card's `updatedAt` when it was shown. */
  expectedUpdatedAt?: string;
  /** The card's `revision` when it was shown. */
  expectedRevision?: string;
}

export interface Moved {
  id: string;
  from?: Status;
  status: string;
  role?: Status;
  statusLabel?: string;
  updatedAt: string;
  /** The parents that moved with an item. */
  cascades?: Moved[];
  /** Why a parent did not follow an item's move. */
  heldBack?: string;
  /** The ids that waited for it, and can now be started. */
  unblocked?: string[];
  /** The ids of the tasks that a revision added, or of a new tree's children. */
  added?: string[];
  /** The ids whose changes now wait for the user. */
  changed?: string[];
  /** The finished dependencies whose code is not in the caller's checkout. */
  missingCommits?: MissingCommit[];
  /** The submitted files that its `paths` do not name. */
  outsidePaths?: string[];
  /** The resources that an item took on entering `work`. */
  leases?: Lease[];
  /** What its type or traits ask of the config in vain, or what is amiss with the code that it submits. */
  warnings?: string[];
  /** The rejection that an undo took back, so that its words need not be typed again. */
  withdrawnRejection?: Rejection;
  /** The log already had this request, so nothing ran. */
  replayed?: boolean;
}

export interface NewItemArgument {
  /** Without it, the config's `notes_dir`. */
  folder?: string;
  id?: string;
  title: string;
  description?: string;
  /** A schema from the config. */
  itemType?: string;
  tags?: string[];
  /** Traits from the config, each adding notes. */
  traits?: string[];
  /** The id of an item in the same folder. */
  parentId?: string;
  /** Items in the same folder that must end first. */
  dependsOn?: string[];
  priority?: Priority;
  complexity?: number;
  /** For an id in dependsOn, the role that is enough: work or review. */
  unblockAt?: Record<string, string>;
  relatesTo?: string[];
  /** The task or item during which you found it. */
  foundIn?: string;
  /** Shell commands that prove the work. */
  checks?: string[];
  /** Globs of the files to change. */
  paths?: string[];
}

export interface NewTask {
  /** Without it, the next free one. */
  id?: string;
  title: string;
  goal?: string;
  /** What the reviewer will hold the work against. */
  acceptance_criteria?: string;
  parent_id?: string;
  /** The tasks that must be verified or done before this one starts. */
  depends_on?: string[];
  /** A schema from the config. */
  item_type?: string;
  priority?: Priority;
  complexity?: number;
  /** Shell commands that prove the work. */
  checks?: string[];
  /** Globs of the files to change. */
  paths?: string[];
}

export interface NewWorkflowArgument {
  /** Without it, the config's `notes_dir`. */
  folder?: string;
  id?: string;
  title: string;
  goal?: string;
  approvalMode?: Mode;
  tasks?: NewTask[];
}

export interface Offer {
  /** `approve`, `reject`, or the status or trigger to advance by. */
  move: string;
  to: Status;
  title: string;
  heldBack?: string;
  /** What to ask the user before making it. */
  confirm?: string;
}

export type Priority =
  | "high"
  | "medium"
  | "low";

export interface PriorityChoice {
  priority: Priority;
  meaning: string;
  /** An item without a priority has this one. */
  usual: boolean;
}

export interface Progress {
  /** For a person: the agent's label, or else its worktree. */
  agent: string;
  worktree?: string;
  branch?: string;
  since: string;
}

export interface Prose {
  key: string;
  text: string;
  /** The section goes on after this text. */
  truncated?: boolean;
  /** False for a section of a plan that was written or changed after the user approved it. */
  approved?: boolean;
}

export interface Question {
  text: string;
  /** The answers that the agent suggests. Any other will do too. */
  options: string[];
  actor: string;
  at: string;
}

export interface Rejection {
  reason?: string;
  remarks?: Remark[];
  actor: string;
  at: string;
}

export interface Remark {
  /** The id of a task of the plan. */
  task?: string;
  /** The criterion's own words. */
  criterion?: string;
  /** Where several criteria have those words: which of them, counted from 1. */
  occurrence?: number;
  /** A file of the code's difference, from the top of the repository. */
  path?: string;
  /** In that file as it was submitted, counted from 1. */
  line?: number;
  text: string;
}

export interface RemarkTarget {
  task?: string;
  criterion?: string;
  /** As in a `Remark`. */
  occurrence?: number;
}

export interface RequiredSection {
  key: string;
  description: string;
  guidance: string;
  /** The skill with which to write it. Several are joined by commas. */
  skill?: string;
  role: Status;
  required: boolean;
  filled: boolean;
}

export interface Rerun {
  folder: string;
  arguments: string[];
}

export interface Review extends Card {
  /** As the workflow names it. */
  mode?: Mode;
  submission?: Submission;
  /** The user's last rejection, unless they approved since. */
  lastRejection?: Rejection;
  /** To the questions that were asked about it. */
  answers?: Answer[];
  /** The decision that the differences are counted from. */
  since?: Since;
  /** The results on the code under review. */
  checks?: ReviewedCheck[];
  /** How the user runs them again. Absent where no worktree has that code. */
  rerun?: Rerun;
  /** Why the evidence says nothing new, as a sentence. */
  evidenceWarning?: string;
  /** What differs from an approval, in sentences. */
  changes: string[];
  /** How many more changes a decision on the workflow would settle. */
  otherChanges: number;
  parts: ReviewedPart[];
  /** A workflow's tasks, in the order of the plan. */
  tasks: ReviewedNote[];
  /** The ids of a workflow's approved tasks whose code the target branch lacks. */
  unmergedTasks?: string[];
  /** For work that was submitted from a git repository. */
  code?: CodeReview;
  /** It rests on an approval without fingerprints, which binds nothing until it is confirmed. */
  canConfirm: boolean;
  /** That approval lacks a signature, and confirming it signs it. */
  isUnsigned: boolean;
  canUndo: boolean;
  /** All of the above as lines of text, for an editor that shows a review in a buffer. */
  lines?: ReviewLine[];
  /** For an editor: the notes that differ from the last decision, where `changes` does not say. */
  revised?: Revised[];
}

export interface ReviewLine {
  spans: StyledText[];
  block?: BlockKind;
  /** What a remark on this line is about. */
  target?: RemarkTarget;
  /** It is the last line of its target, where the remark belongs. */
  endsTarget?: boolean;
  /** The changed file that it names. */
  file?: FileTarget;
  action?: LineAction;
}

export interface ReviewedCheck {
  command: string;
  state: CheckState;
  /** Such as "passed in 1.5 s, run by you". */
  text: string;
  /** Absent also when it timed out. */
  exitCode?: number;
  /** Who ran it. */
  actor?: string;
  at?: string;
  /** Its last lines. */
  output: string;
}

export interface ReviewedNote {
  id: string;
  title: string;
  /** Its URI in an editor, and else its path. Absent when it has no note. */
  location?: string;
  status: string;
  change?: DifferenceKind;
  dependsOn: string[];
  /** The length of the longest chain of tasks that it waits for. */
  depth: number;
  parts: ReviewedPart[];
}

export interface ReviewedPart {
  /** Such as `title`, `dependsOn` or `#acceptance-criteria`. */
  name: string;
  label: string;
  /** Its text begins with a heading that says what the label does. */
  hasHeading?: boolean;
  /** Its source. Empty when it was taken out. */
  text: string;
  /** Present when it has changed. */
  difference?: Stretch[];
  /** The source and its difference, ready to draw. A `target` here lacks its `task`. */
  lines: ReviewLine[];
}

export interface Revised {
  /** Absent for the note itself. */
  task?: string;
  /** The id and the title. */
  name: string;
  /** Such as `added` or `goal, dependencies changed`. */
  what: string;
}

export interface SearchArgument {
  /** Plain words, all of which a note must have. */
  query: string;
  /** Without it, 20. */
  limit?: number;
}

export interface SearchHit {
  uri: string;
  kind?: Kind;
  id: string;
  title: string;
  status: string;
  workflowId?: string;
  priority?: Priority;
  archived?: boolean;
  matchedIn: MatchedIn;
  /** The section's heading, or the event's type. */
  heading?: string;
  /** Counted from 1. */
  line: number;
  /** One line of plain text around the match. */
  snippet: string;
}

export interface SearchResults {
  /** The best first. */
  results: SearchHit[];
  /** How many notes match, which may be more. */
  total: number;
}

export interface Since {
  approved: boolean;
  at: string;
}

export type Status =
  | "draft"
  | "awaiting_plan_approval"
  | "awaiting_review"
  | "awaiting_output_approval"
  | "todo"
  | "ready"
  | "claimed"
  | "running"
  | "review"
  | "verified"
  | "done"
  | "blocked"
  | "failed"
  | "stale"
  | "cancelled"
  | "queued"
  | "needs_approval"
  | "succeeded"
  | "timed_out"
  | "queue"
  | "work"
  | "terminal";

export interface Stretch {
  kind: StretchKind;
  text: string;
}

export type StretchKind =
  | "same"
  | "removed"
  | "added";

export interface StyledText {
  text: string;
  style?: TextStyle;
  /** Absent for text that is as it was. */
  change?: StretchKind;
  /** What it opens: an `http`, `https` or `mailto` address. */
  link?: string;
}

export interface Submission {
  actor: string;
  at: string;
  summary?: string;
}

export type TextStyle =
  | "title"
  | "id"
  | "section"
  | "muted"
  | "attention"
  | "fault"
  | "added"
  | "removed"
  | "code"
  | "strong"
  | "emphasis"
  | "link"
  | "marker"
  | "invisible";

export interface TypeChoice {
  itemType?: string;
  /** What such an item needs, in one line. */
  needs: string;
}
