//! What every surface calls. `write` may use `show` and `load`, and `show` may use `load`.

pub mod load;
pub mod show;
pub mod write;
