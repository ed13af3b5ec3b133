//! The commands that need no window. `run` is in `window`.

pub mod bench;
pub mod lists;
pub mod render;
pub mod simulate;
