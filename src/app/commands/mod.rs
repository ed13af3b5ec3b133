//! The commands that need no window. `run` and `play` are in `window`.

pub mod bench;
pub mod film;
pub mod lists;
pub mod render;
pub mod simulate;
pub mod suite;

use std::rc::Rc;

use anyhow::Result;

use super::cli::DrawOptions;
use super::host::Gpu;
use super::host::offscreen::{Goal, Offscreen};
use super::scene::{Playback, Scene};

/// A scene without a window, drawn as the flags ask.
fn open_offscreen(
    gpu: &Rc<Gpu>,
    scene: Scene,
    start: f64,
    draw: &DrawOptions,
    goal: Goal,
) -> Result<Offscreen<Playback>> {
    let mut offscreen = Offscreen::of_scene(gpu, scene, start, draw.size, draw.small_beams, goal)?;
    offscreen.load_shaders(draw.shaders.as_deref())?;
    offscreen.study = draw.view;
    Ok(offscreen)
}
