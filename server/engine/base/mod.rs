//! The notes beside those of a base revision: which note became which, and what it has lost since.

mod log;
mod mode;
mod pairs;

pub use log::{LostEvents, lost_events};
pub use mode::{LoweredMode, has_shed_gate, lowered_mode};
pub use pairs::{Pair, pair};
