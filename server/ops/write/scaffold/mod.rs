//! New workflows, tasks, runs and items. Each is written whole or not at all, and overwrites nothing.

mod checks;
mod item;
mod note;
mod proof;
mod required_sections;
mod run;
mod task;
mod tree;
mod workflow;

pub(super) use checks::{check_links, check_names, check_thresholds};
pub use item::{NewItem, add_item, create_item};
pub(super) use note::open_workflow;
pub use note::{Created, create_once};
pub use proof::Proof;
pub use run::add_run;
pub use task::NewTask;
pub(super) use task::{id_for_task, write_task};
pub use tree::{WorkTree, add_tree};
pub(super) use workflow::write_output;
pub use workflow::{NewWorkflow, create_workflow};
