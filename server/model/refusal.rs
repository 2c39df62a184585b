//! The one shape in which every surface says no.

use serde::{Serialize, Serializer};

use super::Code;
use crate::model::schema::SectionSpec;
use crate::model::{Gate, Target};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Ungoverned,
    Terminal,
    InvalidTransition,
    Stale,
    GateRequired,
    NotGateState,
    UserApprovalRequired,
    NotFound,
    InvalidArgument,
    MissingNotes,
    ClaimContention,
    ResourceContention,
    NotClaimHolder,
    Busy,
    Overloaded,
    WriteFailed,
    SigningFailed,
    AccessDenied,
    UncommittedChanges,
    ChecksNotPassed,
    Interrupted,
    /// The refusal has the same cause, and so the same code, as a diagnostic.
    #[serde(untagged)]
    Diagnostic(Code),
}

impl From<Code> for Reason {
    fn from(code: Code) -> Reason {
        Reason::Diagnostic(code)
    }
}

impl Reason {
    fn kind(self) -> &'static str {
        match self {
            Reason::Busy | Reason::ClaimContention | Reason::ResourceContention => "transient",
            Reason::Overloaded => "shedding",
            _ => "permanent",
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Refusal {
    pub code: Reason,
    pub message: String,
    pub details: Option<Box<RefusalDetails>>,
    pub retry_after_ms: Option<u64>,
    pub contended_item_id: Option<String>,
}

/// What a program needs in order to act on a refusal.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum RefusalDetails {
    Gate {
        gate: Gate,
    },
    /// The ids of the notes that differ from what was approved.
    Changed {
        gate: Gate,
        changed: Vec<String>,
    },
    /// The statuses or triggers that the note could advance by.
    Allowed {
        allowed: Vec<Target>,
    },
    Unmet {
        unmet: Vec<String>,
    },
    MissingNotes {
        missing_notes: Vec<SectionSpec>,
    },
    /// `run` is the command line that runs these checks.
    Checks {
        checks: Vec<String>,
        run: String,
    },
    Owner {
        owner: String,
    },
    /// `holder` is the id of the item that has the lease.
    Resource {
        resource: String,
        holder: String,
    },
    /// A write of several files that stopped halfway.
    PartlyWritten {
        written: Vec<String>,
        not_written: Vec<String>,
    },
    /// The diagnostic that a new note would have had.
    Fault {
        fault: Code,
    },
}

impl Refusal {
    pub fn new(code: impl Into<Reason>, message: impl Into<String>) -> Refusal {
        Refusal {
            code: code.into(),
            message: message.into(),
            details: None,
            retry_after_ms: None,
            contended_item_id: None,
        }
    }

    pub fn invalid(message: impl Into<String>) -> Refusal {
        Refusal::new(Reason::InvalidArgument, message)
    }

    pub fn if_stale(is_stale: bool) -> Result<(), Refusal> {
        let message =
            "The note has changed since you saw it, so nothing was written. Read it again, then decide.";
        if is_stale { Err(Refusal::new(Reason::Stale, message)) } else { Ok(()) }
    }

    pub fn with_details(self, details: RefusalDetails) -> Refusal {
        Refusal { details: Some(Box::new(details)), ..self }
    }

    pub fn retry_after(self, milliseconds: u64) -> Refusal {
        Refusal { retry_after_ms: Some(milliseconds), ..self }
    }
}

impl Serialize for Refusal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Envelope<'a> {
            kind: &'a str,
            code: Reason,
            message: &'a str,
            #[serde(skip_serializing_if = "Option::is_none")]
            details: Option<&'a RefusalDetails>,
            #[serde(skip_serializing_if = "Option::is_none")]
            retry_after_ms: Option<u64>,
            #[serde(skip_serializing_if = "Option::is_none")]
            contended_item_id: Option<&'a str>,
        }
        Envelope {
            kind: self.code.kind(),
            code: self.code,
            message: &self.message,
            details: self.details.as_deref(),
            retry_after_ms: self.retry_after_ms,
            contended_item_id: self.contended_item_id.as_deref(),
        }
        .serialize(serializer)
    }
}
