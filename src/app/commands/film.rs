//! `play --demo --out`: the demo without a window, as a picture or a GIF.

use std::path::Path;

use anyhow::Result;

use crate::app::cli::{DeviceOptions, Play};
use crate::app::game::{self, Game, hud};
use crate::app::gif::Gif;
use crate::app::host::offscreen::{Goal, OUTPUT_FORMAT, Offscreen};
use crate::app::overlay::Overlay;
use crate::app::{output, terminal};

const STEPS_PER_FRAME: u32 = 3;
const FPS: f64 = game::STEP_RATE as f64 / STEPS_PER_FRAME as f64;

pub fn run(device: &DeviceOptions, options: &Play, out: &Path) -> Result<()> {
    output::check(None, &game::landscape(), [Some(out), options.json.as_deref()])?;
    let mut offscreen = Offscreen::showing(&device.open()?, options.size, Goal::Picture, |shaders, format| {
        Game::on_gpu(shaders, options, format)
    })?;
    let mut overlay = Overlay::new(&offscreen.shaders, OUTPUT_FORMAT)?;
    game::skip(&mut offscreen.frames, &mut offscreen.resources, options.time)?;

    let mut shoot = |steps: u32| {
        offscreen.frames.begin(&mut offscreen.resources)?;
        offscreen.resources.world.play(steps)?;
        hud::show(&mut overlay, &offscreen.resources.world, options.size, 0.0);
        offscreen.draw(0, 0.0, Some(&mut overlay.painter))?;
        offscreen.finish()?;
        offscreen.read_picture()
    };
    let bytes = match options.duration {
        None => output::png(&shoot(0)?)?,
        Some(duration) => {
            let (frames, mut gif) = ((duration * FPS).round() as u64, Gif::new(options.size, FPS)?);
            let progress = terminal::progress(frames, "frames");
            for _ in 0..frames {
                gif.add(&shoot(STEPS_PER_FRAME)?)?;
                progress.inc(1);
            }
            gif.finish()?
        }
    };
    output::write(out, &bytes)?;
    options.json.iter().try_for_each(|path| output::write_json(path, &offscreen.resources.world.tally))
}
