//! Reads notes with all that is needed to judge them. It takes no lock and changes nothing.

pub mod elsewhere;
mod kept;
pub mod lookup;
pub mod note;
mod selection;
mod surface;
mod work;

pub use kept::{Alarm, KeptNotes};
pub use note::{LoadedNote, Texts};
pub use selection::Selection;
pub use surface::{BufferCopy, OnFileChange, Roots, Surface};
pub use work::Work;
