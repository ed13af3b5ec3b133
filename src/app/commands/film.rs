//! `play --demo --out`: the demo without a window, as a picture or a GIF.

use std::path::Path;

use anyhow::Result;

use crate::app::cli::{DeviceOptions, Play};
use crate::app::game::{self, Game, hud};
use crate::app::gif::Gif;
use crate::app::host::capture;
use crate::app::host::offscreen::{Goal, OUTPUT_FORMAT, Offscreen};
use crate::app::overlay::Overlay;
use crate::app::{output, terminal};

const STEPS_PER_FRAME: u32 = 3;
const FPS: f64 = game::STEP_RATE as f64 / STEPS_PER_FRAME as f64;

pub fn run(device: &DeviceOptions, options: &Play, out: &Path) -> Result<()> {
    output::check(None, &Default::default(), [Some(out), options.json.as_deref()])?;
    let size = options.draw.size;
    let mut offscreen = Offscreen::showing(&device.open()?, size, Goal::Picture, |shaders, format| {
        Game::on_gpu(shaders, options, format)
    })?;
    offscreen.load_shaders(options.draw.shaders.as_deref())?;
    offscreen.study = options.draw.view;
    let mut overlay = Overlay::new(&offscreen.shaders, OUTPUT_FORMAT)?;
    // A picture's frame takes the last step itself, so that a capture of it holds the simulation too.
    let steps = game::steps_in(options.time);
    let own_steps = if options.duration.is_none() { steps.min(1) } else { 0 };
    game::skip(&mut offscreen.frames, &mut offscreen.resources, steps - own_steps)?;

    let mut shoot = |steps: u32, is_last: bool| {
        let mut draw = || {
            offscreen.frames.begin(&mut offscreen.resources)?;
            let steps = offscreen.resources.world.play_ahead(steps)?;
            hud::show(&mut overlay, &offscreen.resources.world, size, 0.0);
            offscreen.draw(steps, 0.0, Some(&mut overlay.painter))?;
            offscreen.finish()
        };
        if is_last && options.window.capture { capture::around(draw) } else { draw() }?;
        offscreen.read_picture()
    };
    let bytes = match options.duration {
        None => output::png(&shoot(own_steps, true)?)?,
        Some(duration) => {
            let (frames, mut gif) = ((duration * FPS).round() as u64, Gif::new(size, FPS)?);
            let progress = terminal::progress(frames, "frames");
            for frame in 1..=frames {
                gif.add(&shoot(STEPS_PER_FRAME, frame == frames)?)?;
                progress.inc(1);
            }
            gif.finish()?
        }
    };
    output::write(out, &bytes)?;
    options.json.iter().try_for_each(|path| output::write_json(path, &offscreen.resources.world.tally))
}
