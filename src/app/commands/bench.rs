//! The command `bench`: the window's frame without a window, timed.

use anyhow::Result;

use crate::app::cli::{Bench, DeviceOptions};
use crate::app::host::ceiling;
use crate::app::host::offscreen::{Goal, Offscreen};
use crate::app::output;
use crate::app::timing::{Baseline, Report, Statistics};

/// Untimed frames, in which the driver compiles shaders and the queues fill up.
const WARM_UP: u64 = 10;

pub fn run(device: &DeviceOptions, options: &Bench) -> Result<()> {
    let scene = options.scene.load_for(options.time)?;
    let baseline = options.baseline.as_deref().map(Baseline::load).transpose()?;
    output::check(&options.scene.scene, options.timing.files())?;

    let skipped = scene.steps_until(options.time);
    let mut offscreen = Offscreen::new(device, scene, options.scene.start, &options.draw, Goal::Timings)?;
    offscreen.skip_toward(options.time, 0, &output::progress(skipped, "steps"))?;

    offscreen.frames.history.keep(options.frames as usize);
    let progress = output::progress(WARM_UP + options.frames, "frames");
    for _ in 0..WARM_UP + options.frames {
        offscreen.draw(1, 0.0)?;
        progress.inc(1);
    }
    offscreen.finish()?;
    drop(progress);

    let Offscreen { frames, shaders, .. } = &offscreen;
    let mut report = Report::new(&shaders.gpu, frames, options.draw.size);
    if options.ceiling {
        let times = ceiling::measure(
            &shaders.gpu,
            &shaders.pipelines,
            frames.compute_queue,
            report.beams.round() as u32,
            WARM_UP + options.frames,
        )?;
        report.ceiling_ms = Some(Statistics::of(times.into_iter().skip(WARM_UP as usize)));
    }
    report.write(&frames.history, &options.timing)?;
    output::print(&(report.to_text() + &baseline.map_or(String::new(), |baseline| baseline.compare(&report))))
}
