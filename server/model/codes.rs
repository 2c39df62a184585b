//! The names of the diagnostics. Each has a file of that name in `rules/codes/`.

named_enum! {
    Severity {
        Error = "error",
        Warning = "warning",
        Info = "info",
    }
}

named_enum! {
    Code {
        InvalidJson = "invalid_json",
        InvalidField = "invalid_field",
        UnknownStatus = "unknown_status",
        UnsupportedVersion = "unsupported_version",
        DuplicateMetadata = "duplicate_metadata",
        DuplicateId = "duplicate_id",
        MergeConflict = "merge_conflict",
        WorkflowNotFound = "workflow_not_found",
        MissingDependency = "missing_dependency",
        MissingParent = "missing_parent",
        DependencyCycle = "dependency_cycle",
        ParentCycle = "parent_cycle",
        DependenciesUnmet = "dependencies_unmet",
        IllegalStatus = "illegal_status",
        IllegalHistory = "illegal_history",
        SelfApproved = "self_approved",
UnsignedApproval = "unsigned_approval",
        InvalidConfig = "invalid_config",
        UnreadableNote = "unreadable_note",
        LimitExceeded = "limit_exceeded",
        EventsRemoved = "events_removed",
        HistoryRewritten = "history_rewritten",
        GateWeakened = "gate_weakened",
        UnapprovedCode = "unapproved_code",
        UnrecordedStatus = "unrecorded_status",
 ChangedSinceApproval = "changed_since_approval",
        HistoryGap = "history_gap",
        MirrorDrift = "mirror_drift",
        MissingTaskNote = "missing_task_note",
        BrokenFileLink = "broken_file_link",
        MissingRelated = "missing_related",
        UnusedThreshold = "unused_threshold",
        PlanNotApproved = "plan_not_approved",
        UnfinishedTasks = "unfinished_tasks",
        MisspelledField = "misspelled_field",
        MisnamedWorkflow = "misnamed_workflow",
        IgnoredConfig = "ignored_config",
        UnknownType = "unknown_type",
        NoteTooLong = "note_too_long",
        ChangedOnDisk = "changed_on_disk",
        ConfigWeakened = "config_weakened",
        AwaitingApproval = "awaiting_approval",
        NotesNeeded = "notes_needed",
WorktreeCopy = "worktree_copy",
    }
}
