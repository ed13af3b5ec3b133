//! The commands that need no window. `run` and `play` are in `window`.

pub mod bench;
pub mod film;
pub mod lists;
pub mod render;
pub mod simulate;
pub mod suite;

use anyhow::Result;

use super::cli::{DeviceOptions, DrawOptions};
use super::host::offscreen::{Goal, Offscreen};
use super::host::shader_folder::ShaderFolder;
use super::scene::{Playback, Scene};

/// A scene without a window, drawn as the flags ask.
fn open_offscreen(
    device: &DeviceOptions,
    scene: Scene,
    start: f64,
    draw: &DrawOptions,
    goal: Goal,
) -> Result<Offscreen<Playback>> {
    let mut folder = draw.shaders.as_deref().map(ShaderFolder::new).transpose()?;
    let mut offscreen = Offscreen::of_scene(&device.open()?, scene, start, draw.size, draw.small_beams, goal)?;
    if let Some(folder) = &mut folder {
        folder.load_changes(&mut offscreen.shaders, &mut offscreen.resources.world.beams, Err)?;
    }
    offscreen.study = draw.view;
    Ok(offscreen)
}
