//! The command `bench`: the window's frame without a window, timed.

mod plot;
mod sweep;
mod turns;

use anyhow::Result;

use crate::app::cli::{Bench, DeviceOptions};
use crate::app::host::ceiling;
use crate::app::host::offscreen::{Goal, Offscreen};
use crate::app::scene::{Playback, Scene};
use crate::app::timing_report::{Baseline, Comparison, Statistics, TimingReport, difference};
use crate::app::{interrupt, output, terminal};
use turns::Turns;

/// Untimed frames, in which the driver compiles shaders and the queues fill up.
const WARM_UP: u64 = 10;
const FRAMES: u64 = 120;

pub fn run(device: &DeviceOptions, options: &Bench) -> Result<()> {
    let scene = options.load_scene()?;
    let baseline = options.baseline.as_deref().map(Baseline::load).transpose()?;
    let files = Vec::from_iter(options.timing.files().into_iter().chain([options.plot.as_deref()]));
    output::check(Some(&options.scene.scene), &scene, files.clone())?;
    if let Some(sweep) = &options.sweep {
        return output::print_beside(files, &sweep::run(device, options, sweep)?);
    }

    let (offscreen, comparison) = match &options.vs {
        Some(flags) => compare(device, options, flags).map(|(offscreen, comparison)| (offscreen, Some(comparison)))?,
        None => (time_alone(device, options, scene)?, None),
    };
    let Offscreen { frames, shaders, .. } = &offscreen;
    let mut report = TimingReport::new(&shaders.gpu, frames, options.draw.size);
    report.comparison = comparison;
    if options.ceiling {
        let (beams, runs) = (report.beams.round() as u32, WARM_UP + frames.history.frames.len() as u64);
        let times = ceiling::measure(&shaders.gpu, &shaders.pipelines, frames.compute_queue, beams, runs)?;
        report.ceiling_ms = Some(Statistics::of(times.into_iter().skip(WARM_UP as usize)));
    }
    report.write(&frames.history, &options.timing)?;
    let against_baseline = baseline.map_or(String::new(), |baseline| baseline.compare(&report));
    output::print_beside(files, &(report.to_text() + &against_baseline))
}

fn time_alone(device: &DeviceOptions, options: &Bench, scene: Scene) -> Result<Offscreen<Playback>> {
    let (skipped, frames) = (scene.steps_until(options.time), options.frames.unwrap_or(FRAMES));
    let mut offscreen =
        super::open_offscreen(&device.open()?, scene, options.scene.start, &options.draw, Goal::Timings)?;
    offscreen.skip_toward(options.time, 0, &terminal::progress(skipped, "steps"))?;

    offscreen.frames.history.keep(frames as usize);
    let progress = terminal::progress(WARM_UP + frames, "frames");
    let mut draw = || offscreen.draw(1, 0.0, None).map(|()| progress.inc(1));
    (0..WARM_UP).try_for_each(|_| draw())?;

    // An interrupt ends the run early, and the frames so far are reported.
    interrupt::defer();
    let mut timed = 0;
    while timed == 0 || (timed < frames && !interrupt::is_pending()) {
        draw()?;
        timed += 1;
    }
    offscreen.finish()?;
    offscreen.frames.history.keep(timed as usize);
    Ok(offscreen)
}

/// `--vs`. Returns side A, with its frames in its history.
fn compare(device: &DeviceOptions, options: &Bench, flags: &str) -> Result<(Offscreen<Playback>, Comparison)> {
    let mut turns = Turns::new(device, options)?;
    let mut comparison = Comparison::new(flags, turns.forcing_quads);
    let [a, b] = [0, 1].map(|side| &turns.sides[side].offscreen);
    let (lights, pictures) = ([a.read_light()?, b.read_light()?], [a.read_picture()?, b.read_picture()?]);
    comparison.picture_difference = difference(&lights);
    comparison.screen_difference = difference(&pictures.map(|it| image::DynamicImage::from(it).into_rgb32f()));
    turns.time_until(|turns| {
        comparison.judge([&turns.sides[0].timed, &turns.sides[1].timed], turns.frames_in_a_turn, turns.rounds);
        comparison.is_sure()
    })?;
    Ok((turns.into_timed().swap_remove(0), comparison))
}
