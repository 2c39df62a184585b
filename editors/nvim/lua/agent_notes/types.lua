---@meta
-- Generated from the server's types by `UPDATE_GENERATED=1 cargo test generated`. See docs/reference/protocol.md.
-- luacheck: no max comment line length

---@class agent_notes.About
---@field uri? string

---@class agent_notes.AddTaskArgument
---@field uri string # Any note of the workflow.
---@field expectedRevision? string
---@field id? string # Without it, the next free one.
---@field title string
---@field goal? string
---@field acceptance_criteria? string # What the reviewer will hold the work against.
---@field parent_id? string
---@field depends_on? string[] # The tasks that must be verified or done before this one starts.
---@field item_type? string # A schema from the config.
---@field priority? agent_notes.Priority
---@field complexity? integer
---@field checks? string[] # Shell commands that prove the work.
---@field paths? string[] # Globs of the files to change.

---@class agent_notes.Answer
---@field question string
---@field answer string
---@field answeredBy string # `user`, or `cli` for a command that nobody confirmed at a terminal.

---@class agent_notes.ArchiveArgument
---@field uri string
---@field to? string # The status to advance to.
---@field trigger? string # The trigger to advance an item by.
---@field fix? any # As a code action gave it.
---@field reason? string # Why the note is rejected or dropped.
---@field answer? string # To the note's open question.
---@field remarks? agent_notes.Remark[] # With an approval or a rejection.
---@field summary? string
---@field confirm? string # What the editor should ask the user first. The server does not read it.
---@field expectedUpdatedAt? string # The card's `updatedAt` when it was shown.
---@field expectedRevision? string # The card's `revision` when it was shown.
---@field undo? boolean # Take it out of the archive.

---@class agent_notes.ArchiveChoice
---@field uri string
---@field kind agent_notes.Kind
---@field id string
---@field title string
---@field board? agent_notes.BoardName

---@class agent_notes.ArchiveChoices
---@field notes agent_notes.ArchiveChoice[]

---@class agent_notes.ArchiveChoicesArgument
---@field undo? boolean # The archived notes, instead of those that can be archived.

---@alias agent_notes.Archiving
---| 'archive'
---| 'unarchive'

---@alias agent_notes.BlockKind
---| 'code'
---| 'table'

---@class agent_notes.Board: agent_notes.Heading
---@field workflow? agent_notes.Card
---@field mode? agent_notes.Mode
---@field columns agent_notes.Column[]
---@field runs agent_notes.Card[]
---@field problems string[] # Missing dependencies and loops, in words.

---@class agent_notes.BoardArgument
---@field uri? string # A note, or a folder of items.
---@field filter? agent_notes.BoardFilter

---@class agent_notes.BoardFilter
---@field text? string # Words, each of which is in its id, title, owner, label, type or tags.
---@field tag? string
---@field itemType? string
---@field priority? agent_notes.Priority
---@field withArchived? boolean # Archived boards and cards show too.

---@class agent_notes.BoardName
---@field uri string
---@field id string
---@field title string

---@class agent_notes.Boards
---@field boards agent_notes.Heading[]
---@field board? agent_notes.Board # The one that was asked for; failing that, the first with a decision waiting.
---@field filtered agent_notes.Filtered
---@field notesFolder? string # The config's `notes_dir`, where new notes belong.

---@class agent_notes.Card
---@field uri string
---@field kind agent_notes.Kind
---@field id string
---@field title string
---@field status string
---@field label? string
---@field owner? string
---@field claimExpiresAt? string
---@field parent? string
---@field workflowId? string
---@field board? agent_notes.BoardName
---@field rejection? agent_notes.Rejection # The last rejection, until an approval follows it.
---@field remarks? agent_notes.Remark[] # What the user said about it in an approval.
---@field question? agent_notes.Question # What an agent asks the user.
---@field blockedReason? string # Why it was blocked or has failed, unless that was by a rejection.
---@field progress? agent_notes.Progress # Who is working on it.
---@field foundIn? string # The task or item during which this item was found.
---@field resubmitted? boolean # It waits at a gate again after that rejection.
---@field changed? boolean # It differs from what the user approved.
---@field unmerged? boolean # The user has approved its code, and the target branch lacks it.
---@field checkSummary? agent_notes.CheckSummary # How its checks stand on the code that was handed in, or else last checked.
---@field dropped? boolean # It was taken out of the plan.
---@field archived? boolean # It, or its workflow, is archived.
---@field archiving? agent_notes.Archiving # Which of the two the user can do.
---@field command? string # A run's command, byte for byte.
---@field priority? agent_notes.Priority
---@field complexity? integer
---@field itemType? string
---@field tags? string[]
---@field relatesTo? string[]
---@field claimExpired? boolean # The owner's claim has run out.
---@field updatedAt string
---@field revision string
---@field gate? agent_notes.Gate
---@field fault? string # Why the note cannot be moved at all, or why its status is not to be trusted.
---@field waitsFor agent_notes.Dependency[]
---@field holdsBack string[]
---@field missingNotes string[]
---@field moves agent_notes.Offer[]

---@class agent_notes.ChangedFile
---@field path string # From the top of the repository.
---@field oldPath? string # Where it was before a rename.
---@field change agent_notes.FileChangeKind
---@field added? integer # How many lines. Absent for a binary or a large file.
---@field removed? integer

---@alias agent_notes.CheckState
---| 'passed'
---| 'failed'
---| 'notRun'

---@class agent_notes.CheckSummary
---@field state agent_notes.CheckState # That of the worst.
---@field text string # Such as "1 of 3 checks failed".

---@class agent_notes.CodeChanges
---@field from string # The commit that the submitted one is compared with.
---@field summary string # Such as "2 files, +10 -3".
---@field files agent_notes.ChangedFile[] # The first 200.
---@field total integer # How many files changed.

---@class agent_notes.CodeDiff
---@field title string # Names the task and the range.
---@field from string # The commits that are compared.
---@field to string
---@field files agent_notes.FileDiff[]

---@class agent_notes.CodeDiffArgument
---@field uri string # A task.
---@field sinceRejection? boolean # Only what changed since the submission that the user last rejected.

---@class agent_notes.CodeReview
---@field branch? string # Absent on a detached head.
---@field commit? string # The one that was submitted, as the log has it.
---@field uncommitted? integer # How many files, other than notes, were not committed then.
---@field whole? agent_notes.CodeChanges # All that an approval lets through: what the branch brings to the target branch, less what is approved already.
---@field outsidePaths? string[] # The changed files that the work's `paths` do not name. The first 200.
---@field sinceRejection? agent_notes.CodeChanges # Since the submission that the user last rejected.
---@field movedOn integer # How many of the branch's last 200 commits came after the submission and changed more than notes.
---@field warnings string[] # Where the code on the branch may differ from what is shown, in sentences.
---@field problem? string # What is gone or cannot be read, in sentences. All that can still be shown is there.
---@field isLater? boolean # This code came to the branch after the work was approved.

---@class agent_notes.Column
---@field status string
---@field cards agent_notes.Card[]

---@alias agent_notes.CommandName
---| 'agentNotes.advance'
---| 'agentNotes.approve'
---| 'agentNotes.reject'
---| 'agentNotes.answer'
---| 'agentNotes.close'
---| 'agentNotes.undo'
---| 'agentNotes.confirm'
---| 'agentNotes.edit'
---| 'agentNotes.drop'
---| 'agentNotes.archive'
---| 'agentNotes.fix'
---| 'agentNotes.merge'
---| 'agentNotes.openLive'
---| 'agentNotes.newWorkflow'
---| 'agentNotes.addTask'
---| 'agentNotes.newItem'

---@class agent_notes.CommandResult: agent_notes.Moved
---@field uri string
---@field saved boolean # False when the edit went into a buffer.
---@field message string # One line for the user.

---@class agent_notes.Context: agent_notes.Card
---@field mode? agent_notes.Mode
---@field checks? string[] # The commands that must pass, the config's too.
---@field paths? string[]
---@field sections agent_notes.Prose[]
---@field notes agent_notes.RequiredSection[]
---@field answers? agent_notes.Answer[]
---@field events agent_notes.LoggedEvent[]
---@field workflow? agent_notes.Card
---@field tasks agent_notes.Card[] # The workflow's tasks, or the folder's items.
---@field eventHeadings integer[] # The line of each event's heading, from zero, for an editor to fold the log by.

---@class agent_notes.Dependency
---@field id string
---@field status string
---@field met boolean
---@field missing boolean

---@alias agent_notes.DifferenceKind
---| 'added'
---| 'removed'
---| 'edited'

---@class agent_notes.DirtyMark
---@field uri string
---@field dirty boolean
---@field base? string # For typing that is older than this server: the `base` of the last `agentNotes/merge`.

---@class agent_notes.EditArgument
---@field uri string
---@field expectedRevision? string
---@field title? string
---@field goal? string # For an item, its description.
---@field acceptanceCriteria? string
---@field parentId? string
---@field dependsOn? string[]
---@field priority? agent_notes.Priority
---@field itemType? string
---@field tags? string[]
---@field traits? string[]
---@field complexity? integer
---@field unblockAt? table<string, string>
---@field relatesTo? string[]
---@field checks? string[] # Shell commands that prove the work.
---@field paths? string[] # Globs of the files to change.

---@alias agent_notes.FileChangeKind
---| 'added'
---| 'modified'
---| 'renamed'
---| 'deleted'

---@class agent_notes.FileChanged
---@field uri string
---@field asked boolean # The user has asked for the merge, so it is made even with conflicts.

---@class agent_notes.FileDiff
---@field path string # From the top of the repository.
---@field oldPath? string # Where it was before a rename.
---@field change agent_notes.FileChangeKind
---@field added? integer # How many lines. Absent for a binary or a large file.
---@field removed? integer
---@field before? string # Absent for an added file. For a binary or a large file, or a submodule, one line that says so.
---@field after? string # Absent for a deleted file.
---@field patch string # The two as a unified diff, with its heading.

---@class agent_notes.FileTarget
---@field path string
---@field sinceRejection boolean

---@class agent_notes.Filtered
---@field hidden integer # How many cards were left out.
---@field tags string[]
---@field types string[]
---@field priorities agent_notes.Priority[]

---@alias agent_notes.Gate
---| 'plan'
---| 'action'
---| 'review'
---| 'release'
---| 'change'
---| 'question'
---| 'close'

---@class agent_notes.Heading
---@field uri string
---@field kind agent_notes.Kind
---@field id string
---@field title string
---@field waiting integer
---@field finished integer
---@field total integer

---@class agent_notes.Inbox
---@field waiting agent_notes.Card[]
---@field ready agent_notes.Card[]
---@field stuck agent_notes.Card[]
---@field inProgress agent_notes.Card[]
---@field unmerged agent_notes.Card[] # Approved work whose code the target branch lacks.
---@field archived? agent_notes.Card[] # Only when it was asked for.

---@class agent_notes.ItemChoice
---@field id string
---@field title string
---@field status string

---@class agent_notes.ItemChoices
---@field types agent_notes.TypeChoice[] # First comes the item without a type. Empty when the config has no types.
---@field priorities agent_notes.PriorityChoice[] # The usual one comes first.
---@field items agent_notes.ItemChoice[] # What can be its parent or a dependency: the open items, then the finished ones.
---@field problem? string # Why the types are unknown.

---@class agent_notes.ItemChoicesArgument
---@field folder string # It need not exist yet.

---@alias agent_notes.Kind
---| 'workflow'
---| 'task'
---| 'run'
---| 'runs'
---| 'reviews'
---| 'output'
---| 'item'

---@class agent_notes.Lease
---@field key string
---@field mode agent_notes.LeaseMode
---@field until string # When it ends, if the item is still in `work` then.

---@alias agent_notes.LeaseMode
---| 'exclusive'
---| 'advisory'

---@alias agent_notes.LineAction
---| 'diff'
---| 'diffSinceRejection'
---| 'wholePlan'
---| 'confirm'
---| 'sign'
---| 'runChecks'

---@class agent_notes.LoggedEvent
---@field type string # What happened, such as `TaskStatusChanged` or `EvidenceAdded`.
---@field actor string # Who did it: `user`, `cli`, or `mcp:<client>`.
---@field at string # When, as an RFC 3339 time.
---@field status? string # The status that the note reached.
---@field nodeId? string # The id of the note that it is about.
---@field summary? string # One line for whoever reads the log.
---@field details? any # Anything else. A state event has `from`, and the `mode` that was in force.
---@field line integer # From zero.

---@alias agent_notes.MatchedIn
---| 'title'
---| 'metadata'
---| 'section'
---| 'log'

---@class agent_notes.MergeArgument
---@field uri string
---@field base? string # The text that `text` descends from. Without it, the file as the buffer last agreed with it.
---@field text? string # Without it, the buffer's.
---@field beforeSave? boolean # The editor is about to save, so other writers wait until it has.

---@class agent_notes.MergeResult
---@field text string # It has git's markers around each conflict.
---@field fileText string # What it was merged with.
---@field base string # What both descend from. Empty when that is unknown.
---@field hasConflicts boolean
---@field version integer # The buffer's version.

---@class agent_notes.MissingCommit
---@field id string # The dependency.
---@field branch? string
---@field commit string
---@field message string # What to do about it.

---@alias agent_notes.Mode
---| 'autonomous'
---| 'plan'
---| 'action'
---| 'review'
---| 'release'
---| 'manual'

---@class agent_notes.MoveArgument
---@field uri string
---@field to? string # The status to advance to.
---@field trigger? string # The trigger to advance an item by.
---@field fix? any # As a code action gave it.
---@field reason? string # Why the note is rejected or dropped.
---@field answer? string # To the note's open question.
---@field remarks? agent_notes.Remark[] # With an approval or a rejection.
---@field summary? string
---@field confirm? string # What the editor should ask the user first. The server does not read it.
---@field expectedUpdatedAt? string # The card's `updatedAt` when it was shown.
---@field expectedRevision? string # The card's `revision` when it was shown.

---@class agent_notes.Moved
---@field id string
---@field from? agent_notes.Status
---@field status string
---@field role? agent_notes.Status
---@field statusLabel? string
---@field updatedAt string
---@field cascades? agent_notes.Moved[] # The parents that moved with an item.
---@field heldBack? string # Why a parent did not follow an item's move.
---@field unblocked? string[] # The ids that waited for it, and can now be started.
---@field added? string[] # The ids of the tasks that a revision added, or of a new tree's children.
---@field changed? string[] # The ids whose changes now wait for the user.
---@field missingCommits? agent_notes.MissingCommit[] # The finished dependencies whose code is not in the caller's checkout.
---@field outsidePaths? string[] # The submitted files that its `paths` do not name.
---@field leases? agent_notes.Lease[] # The resources that an item took on entering `work`.
---@field warnings? string[] # What its type or traits ask of the config in vain, or what is amiss with the code that it submits.
---@field withdrawnRejection? agent_notes.Rejection # The rejection that an undo took back, so that its words need not be typed again.
---@field replayed? boolean # The log already had this request, so nothing ran.

---@class agent_notes.NewItemArgument
---@field folder? string # Without it, the config's `notes_dir`.
---@field id? string
---@field title string
---@field description? string
---@field itemType? string # A schema from the config.
---@field tags? string[]
---@field traits? string[] # Traits from the config, each adding notes.
---@field parentId? string # The id of an item in the same folder.
---@field dependsOn? string[] # Items in the same folder that must end first.
---@field priority? agent_notes.Priority
---@field complexity? integer
---@field unblockAt? table<string, string> # For an id in dependsOn, the role that is enough: work or review.
---@field relatesTo? string[]
---@field foundIn? string # The task or item during which you found it.
---@field checks? string[] # Shell commands that prove the work.
---@field paths? string[] # Globs of the files to change.

---@class agent_notes.NewTask
---@field id? string # Without it, the next free one.
---@field title string
---@field goal? string
---@field acceptance_criteria? string # What the reviewer will hold the work against.
---@field parent_id? string
---@field depends_on? string[] # The tasks that must be verified or done before this one starts.
---@field item_type? string # A schema from the config.
---@field priority? agent_notes.Priority
---@field complexity? integer
---@field checks? string[] # Shell commands that prove the work.
---@field paths? string[] # Globs of the files to change.

---@class agent_notes.NewWorkflowArgument
---@field folder? string # Without it, the config's `notes_dir`.
---@field id? string
---@field title string
---@field goal? string
---@field approvalMode? agent_notes.Mode
---@field tasks? agent_notes.NewTask[]

---@class agent_notes.Offer
---@field move string # `approve`, `reject`, or the status or trigger to advance by.
---@field to agent_notes.Status
---@field title string
---@field heldBack? string
---@field confirm? string # What to ask the user before making it.

---@alias agent_notes.Priority
---| 'high'
---| 'medium'
---| 'low'

---@class agent_notes.PriorityChoice
---@field priority agent_notes.Priority
---@field meaning string
---@field usual boolean # An item without a priority has this one.

---@class agent_notes.Progress
---@field agent string # For a person: the agent's label, or else its worktree.
---@field worktree? string
---@field branch? string
---@field since string

---@class agent_notes.Prose
---@field key string
---@field text string
---@field truncated? boolean # The section goes on after this text.
---@field approved? boolean # False for a section of a plan that was written or changed after the user approved it.

---@class agent_notes.Question
---@field text string
---@field options string[] # The answers that the agent suggests. Any other will do too.
---@field actor string
---@field at string

---@class agent_notes.Rejection
---@field reason? string
---@field remarks? agent_notes.Remark[]
---@field actor string
---@field at string

---@class agent_notes.Remark
---@field task? string # The id of a task of the plan.
---@field criterion? string # The criterion's own words.
---@field occurrence? integer # Where several criteria have those words: which of them, counted from 1.
---@field path? string # A file of the code's difference, from the top of the repository.
---@field line? integer # In that file as it was submitted, counted from 1.
---@field text string

---@class agent_notes.RemarkTarget
---@field task? string
---@field criterion? string
---@field occurrence? integer # As in a `Remark`.

---@class agent_notes.RequiredSection
---@field key string
---@field description string
---@field guidance string
---@field skill? string # The skill with which to write it. Several are joined by commas.
---@field role agent_notes.Status
---@field required boolean
---@field filled boolean

---@class agent_notes.Rerun
---@field folder string
---@field arguments string[]

---@class agent_notes.Review: agent_notes.Card
---@field mode? agent_notes.Mode # As the workflow names it.
---@field submission? agent_notes.Submission
---@field lastRejection? agent_notes.Rejection # The user's last rejection, unless they approved since.
---@field answers? agent_notes.Answer[] # To the questions that were asked about it.
---@field since? agent_notes.Since # The decision that the differences are counted from.
---@field checks? agent_notes.ReviewedCheck[] # The results on the code under review.
---@field rerun? agent_notes.Rerun # How the user runs them again. Absent where no worktree has that code.
---@field evidenceWarning? string # Why the evidence says nothing new, as a sentence.
---@field changes string[] # What differs from an approval, in sentences.
---@field otherChanges integer # How many more changes a decision on the workflow would settle.
---@field parts agent_notes.ReviewedPart[]
---@field tasks agent_notes.ReviewedNote[] # A workflow's tasks, in the order of the plan.
---@field unmergedTasks? string[] # The ids of a workflow's approved tasks whose code the target branch lacks.
---@field code? agent_notes.CodeReview # For work that was submitted from a git repository.
---@field canConfirm boolean # It rests on an approval without fingerprints, which binds nothing until it is confirmed.
---@field isUnsigned boolean # That approval lacks a signature, and confirming it signs it.
---@field canUndo boolean
---@field lines? agent_notes.ReviewLine[] # All of the above as lines of text, for an editor that shows a review in a buffer.
---@field revised? agent_notes.Revised[] # For an editor: the notes that differ from the last decision, where `changes` does not say.

---@class agent_notes.ReviewLine
---@field spans agent_notes.StyledText[]
---@field block? agent_notes.BlockKind
---@field target? agent_notes.RemarkTarget # What a remark on this line is about.
---@field endsTarget? boolean # It is the last line of its target, where the remark belongs.
---@field file? agent_notes.FileTarget # The changed file that it names.
---@field action? agent_notes.LineAction

---@class agent_notes.ReviewedCheck
---@field command string
---@field state agent_notes.CheckState
---@field text string # Such as "passed in 1.5 s, run by you".
---@field exitCode? integer # Absent also when it timed out.
---@field actor? string # Who ran it.
---@field at? string
---@field output string # Its last lines.

---@class agent_notes.ReviewedNote
---@field id string
---@field title string
---@field location? string # Its URI in an editor, and else its path. Absent when it has no note.
---@field status string
---@field change? agent_notes.DifferenceKind
---@field dependsOn string[]
---@field depth integer # The length of the longest chain of tasks that it waits for.
---@field parts agent_notes.ReviewedPart[]

---@class agent_notes.ReviewedPart
---@field name string # Such as `title`, `dependsOn` or `#acceptance-criteria`.
---@field label string
---@field hasHeading? boolean # Its text begins with a heading that says what the label does.
---@field text string # Its source. Empty when it was taken out.
---@field difference? agent_notes.Stretch[] # Present when it has changed.
---@field lines agent_notes.ReviewLine[] # The source and its difference, ready to draw. A `target` here lacks its `task`.

---@class agent_notes.Revised
---@field task? string # Absent for the note itself.
---@field name string # The id and the title.
---@field what string # Such as `added` or `goal, dependencies changed`.

---@class agent_notes.SearchArgument
---@field query string # Plain words, all of which a note must have.
---@field limit? integer # Without it, 20.

---@class agent_notes.SearchHit
---@field uri string
---@field kind? agent_notes.Kind
---@field id string
---@field title string
---@field status string
---@field workflowId? string
---@field priority? agent_notes.Priority
---@field archived? boolean
---@field matchedIn agent_notes.MatchedIn
---@field heading? string # The section's heading, or the event's type.
---@field line integer # Counted from 1.
---@field snippet string # One line of plain text around the match.

---@class agent_notes.SearchResults
---@field results agent_notes.SearchHit[] # The best first.
---@field total integer # How many notes match, which may be more.

---@class agent_notes.Since
---@field approved boolean
---@field at string

---@alias agent_notes.Status
---| 'draft'
---| 'awaiting_plan_approval'
---| 'awaiting_review'
---| 'awaiting_output_approval'
---| 'todo'
---| 'ready'
---| 'claimed'
---| 'running'
---| 'review'
---| 'verified'
---| 'done'
---| 'blocked'
---| 'failed'
---| 'stale'
---| 'cancelled'
---| 'queued'
---| 'needs_approval'
---| 'succeeded'
---| 'timed_out'
---| 'queue'
---| 'work'
---| 'terminal'

---@class agent_notes.Stretch
---@field kind agent_notes.StretchKind
---@field text string

---@alias agent_notes.StretchKind
---| 'same'
---| 'removed'
---| 'added'

---@class agent_notes.StyledText
---@field text string
---@field style? agent_notes.TextStyle
---@field change? agent_notes.StretchKind # Absent for text that is as it was.
---@field link? string # What it opens: an `http`, `https` or `mailto` address.

---@class agent_notes.Submission
---@field actor string
---@field at string
---@field summary? string

---@alias agent_notes.TextStyle
---| 'title'
---| 'id'
---| 'section'
---| 'muted'
---| 'attention'
---| 'fault'
---| 'added'
---| 'removed'
---| 'code'
---| 'strong'
---| 'emphasis'
---| 'link'
---| 'marker'
---| 'invisible'

---@class agent_notes.TypeChoice
---@field itemType? string
---@field needs string # What such an item needs, in one line.
