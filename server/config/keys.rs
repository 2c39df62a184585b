//! Every key of the config, declared once. The reader, its warnings and the JSON Schema follow these tables.

pub struct Key {
    pub name: &'static str,
    pub shape: Shape,
    /// For users. The config's schema quotes it.
    #[cfg_attr(not(test), expect(dead_code, reason = "a test generates the schema from it"))]
    pub meaning: &'static str,
}

#[derive(Clone, Copy)]
pub enum Shape {
    Text,
    /// One text, or a list of them.
    Texts,
    Flag,
    Length,
    Seconds,
    Gates,
    Role,
    Lifecycle,
    PlanChanges,
    Worktrees,
    LimitMode,
    LeaseMode,
    /// A label for each trigger.
    Labels,
    /// A level for each code.
    Levels,
    Notes,
    /// Each a bare key, or an object of `resource::KEYS`.
    Resources,
    Object(&'static [Key]),
    /// A bare list of notes, or an object.
    NotesOr(&'static [Key]),
    ByName(&'static Shape),
    /// Task Orchestrator's. It restricts nothing, so it is passed over in silence.
    Unused,
    /// Task Orchestrator's. It would restrict work; the text says what happens here instead.
    NotObeyed(&'static str),
}

/// Declares a module with a constant for each key that is read, and `KEYS`, which also has those after `others`.
macro_rules! keys {
    ($table:ident {
        $($(#[doc = $doc:literal])+ $constant:ident = $name:literal: $shape:expr;)*
    } others { $($other:literal: $other_shape:expr;)* }) => {
        pub mod $table {
            use super::*;

            $(pub const $constant: &str = $name;)*
            pub const KEYS: &[Key] = &[
                $(Key { name: $constant, shape: $shape, meaning: concat!($($doc),+).trim_ascii() },)*
                $(Key { name: $other, shape: $other_shape, meaning: "" },)*
            ];
        }
    };
}

const ANY_NAME: Shape = Shape::NotObeyed("an agent's name is taken at its word");
const ANY_WRITER: Shape = Shape::NotObeyed("any agent may write any note, in any order");
const FIXED_ROLES: Shape = Shape::NotObeyed("items have the five fixed roles");

keys!(root {
    /// The notes' folder, from this config's own. Commands, editors and agents use it from anywhere in the project.
    NOTES_DIR = "notes_dir": Shape::Text;
    /// Gates that every workflow here requires, whatever its mode.
    REQUIRED_GATES = "required_gates": Shape::Gates;
    /// `hold`, the default, stops work that differs from its approval. `warn` only reports it.
    PLAN_CHANGES = "plan_changes": Shape::PlanChanges;
    /// Where the notes live when there are several worktrees: `shared` in the main one, or on each `branch`.
    WORKTREES = "worktrees": Shape::Worktrees;
    /// The branch that work is merged into. Without it, `origin`'s default, else `main` or `master`.
    TARGET_BRANCH = "target_branch": Shape::Text;
    /// Globs of files that `check --code` lets through without an approval, from the folder that the config governs.
    CODE_EXEMPT = "code_exempt": Shape::Texts;
    /// Shell commands that all work must pass before an agent submits it, besides its own `checks`.
    CHECKS = "checks": Shape::Texts;
    /// How long `agent-notes run` lets one command take. 1,800 by default.
    CHECK_TIMEOUT = "check_timeout_seconds": Shape::Seconds;
    /// Makes the hook deny an agent's edit of code in a worktree that has no work under way.
    CODE_NEEDS_TASK = "code_needs_task": Shape::Flag;
    /// Gives every item a review, which only the user's approval ends.
    ITEMS_NEED_APPROVAL = "items_need_approval": Shape::Flag;
    /// OpenSSH public keys. With them, an approval counts only if one of them signed it.
    APPROVERS = "approvers": Shape::Texts;
    /// Globs of files or folders to skip, from the folder that the config governs.
    EXCLUDE = "exclude": Shape::Texts;
    /// The level of each diagnostic, by its code.
    RULES = "rules": Shape::Levels;
    /// The schema of each type of item. `default` is for an item that matches no other.
    SCHEMAS = "work_item_schemas": Shape::ByName(&Shape::NotesOr(schema::KEYS));
    /// An older form of `work_item_schemas`: for a type, just its list of notes.
    NOTE_SCHEMAS = "note_schemas": Shape::ByName(&Shape::NotesOr(note_list::KEYS));
    /// The notes and resources that each trait adds to an item.
    TRAITS = "traits": Shape::ByName(&Shape::NotesOr(item_trait::KEYS));
    /// The settings of each resource that traits name, by its key.
    RESOURCES = "resources": Shape::ByName(&Shape::Object(resource_defaults::KEYS));
    /// What happens to a section that is longer than its `maxLength`.
    NOTE_LIMITS = "note_limits": Shape::Object(note_limits::KEYS);
    /// The label that an item gets from each trigger, or from a `cascade`.
    LABELS = "status_labels": Shape::Labels;
} others {
    "actor_authentication": ANY_NAME;
    "actor_attribution": ANY_NAME;
    "auditing": ANY_NAME;
    "independence": ANY_WRITER;
    "runs": Shape::NotObeyed("no budget limits an agent");
    "decision_classes": Shape::NotObeyed("only gates wait for the user");
    "status_progression": FIXED_ROLES;
    "status_validation": FIXED_ROLES;
    "project": Shape::Unused;
    "retrospective": Shape::Unused;
    "orchestration": Shape::Unused;
    "extensions": Shape::Unused;
});

keys!(schema {
    /// The sections that an item of this type holds.
    NOTES = "notes": Shape::Notes;
    /// Traits that every item of this type has.
    DEFAULT_TRAITS = "default_traits": Shape::Texts;
    /// Another name for `default_traits`.
    TRAITS = "traits": Shape::Texts;
    /// How an item follows its children: `auto` (the default), `auto-reopen`, `manual` (or `none`), or `permanent`.
    LIFECYCLE = "lifecycle": Shape::Lifecycle;
    /// Makes the item's way from `review` to `terminal` a gate that only the user approves.
    APPROVAL = "approval": Shape::Flag;
} others {
    "seats": ANY_WRITER;
    "builds": Shape::Unused;
});

keys!(note_list {
    /// The sections that an item of this type holds.
    NOTES = "notes": Shape::Notes;
} others {});

keys!(item_trait {
    /// The sections that the trait adds.
    NOTES = "notes": Shape::Notes;
    /// What an item with this trait leases, all or none, while it is in `work`.
    RESOURCES = "resources": Shape::Resources;
} others {
    "seats": ANY_WRITER;
    "description": Shape::Unused;
    "applies_when": Shape::Unused;
    "dispatch": Shape::Unused;
    "builds": Shape::Unused;
});

keys!(note {
    /// The section's heading spells it: `task-scope` is `## Task scope`.
    KEY = "key": Shape::Text;
    /// The role in which the note is written.
    ROLE = "role": Shape::Role;
    /// The item cannot go on from that role while the note is empty. False by default.
    REQUIRED = "required": Shape::Flag;
    /// What the note is for, in a line.
    DESCRIPTION = "description": Shape::Text;
    /// How to write the note. An agent gets it when the note is needed.
    GUIDANCE = "guidance": Shape::Text;
    /// The skill, or skills, with which an agent writes the note. It comes with the guidance.
    SKILL = "skill": Shape::Texts;
    /// The most characters that the section may have. `note_limits` says what happens past it.
    MAX_LENGTH = "maxLength": Shape::Length;
} others {
    "independent_of": ANY_WRITER;
    "lane": ANY_WRITER;
    "seat": Shape::Unused;
    "shared": Shape::Unused;
    "skill_mode": Shape::Unused;
});

keys!(resource {
    /// The resource's name. Items under this config that give the same one compete for it.
    KEY = "key": Shape::Text;
    /// `exclusive`, the default, lets one item hold it at a time. `advisory` only records its use.
    MODE = "mode": Shape::LeaseMode;
    /// How long the lease lasts. Without it, the resource's `defaultTtlSeconds`.
    SECONDS = "ttlSeconds": Shape::Seconds;
} others {});

keys!(resource_defaults {
    /// How long a lease lasts unless its trait says otherwise. 3,600 by default.
    SECONDS = "defaultTtlSeconds": Shape::Seconds;
} others {
    "maxHolders": Shape::NotObeyed("an exclusive resource has one holder");
    "description": Shape::Unused;
});

keys!(note_limits {
    /// `warn`, the default, reports an over-long section. `reject` also refuses to write one.
    MODE = "mode": Shape::LimitMode;
} others {});

/// Keys that restrict work, and so are reported where they stand at the wrong level.
pub const RESTRICTING: &[&str] = &[
    root::REQUIRED_GATES,
    root::APPROVERS,
    root::CHECKS,
    root::NOTE_LIMITS,
    schema::APPROVAL,
    schema::DEFAULT_TRAITS,
    schema::TRAITS,
    schema::LIFECYCLE,
    item_trait::RESOURCES,
    note::REQUIRED,
    note::MAX_LENGTH,
    resource::SECONDS,
    resource_defaults::SECONDS,
];

/// Task Orchestrator's other spelling of the lifecycle `manual`.
pub const NO_LIFECYCLE: &str = "none";
