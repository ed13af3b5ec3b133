//! The commands that need no window. `run` and `play` are in `window`.

pub mod bench;
pub mod film;
pub mod lists;
pub mod render;
pub mod simulate;
pub mod suite;
