//! The command `render`: a picture, numbered pictures, or a GIF.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::Result;
use ash::vk;
use image::{ImageFormat, Rgb32FImage};
use indicatif::ProgressBar;

use crate::app::camera::Camera;
use crate::app::cli::{DeviceOptions, Format, Render};
use crate::app::gif::Gif;
use crate::app::host::capture::Capture;
use crate::app::host::offscreen::{Goal, OUTPUT_FORMAT, Offscreen};
use crate::app::overlay::Overlay;
use crate::app::scene::{Lesson, MOST_STEPS_PER_FRAME, Playback};
use crate::app::{lesson, output, terminal};

pub fn run(device: &DeviceOptions, options: &Render) -> Result<()> {
    let (format, frames) = (options.format()?, options.frames());
    let scene = options.scene.load_for(options.time_of(frames - 1))?;
    let numbered = options.duration.is_some() && format != Format::Gif;
    let path_of = |frame: u64| if numbered { numbered_path(options, frame) } else { options.out.clone() };
    let (replaced, left_over) = if numbered { earlier_frames(options) } else { Default::default() };
    let first = path_of(0);
    let files = replaced.iter().filter(|path| **path != first).chain([&first]);
    output::check(Some(&options.scene.scene), &scene, files.map(|path| Some(&**path)))?;
    let mut capture = options.capture.then(Capture::connect).transpose()?;

    let skipped = scene.steps_until(options.time_of(0));
    let goal = if format == Format::Exr { Goal::LinearLight } else { Goal::Picture };
    let has_labels = scene.lesson != Lesson::None && goal == Goal::Picture;
    let mut offscreen = super::open_offscreen(device, scene, options.scene.start, &options.draw, goal)?;
    let mut overlay = has_labels.then(|| Overlay::new(&offscreen.shaders, OUTPUT_FORMAT)).transpose()?;
    if let Some(overlay) = &mut overlay {
        overlay.find_letters_for(offscreen.resources.world.scene.names());
    }
    // A frame runs its own steps, so that a capture of it shows the simulation too. But labels count
    // hits, and so they wait for all the steps.
    let own_steps = if has_labels && capture.is_none() { 0 } else { MOST_STEPS_PER_FRAME };
    offscreen.skip_toward(options.time_of(0), own_steps.min(1), &terminal::progress(skipped, "steps"))?;

    let mut gif = (format == Format::Gif).then(|| Gif::new(options.draw.size, options.fps)).transpose()?;
    let progress = terminal::progress(frames, "frames");
    for frame in 0..frames {
        let seconds = options.time_of(frame);
        offscreen.skip_toward(seconds, own_steps, &ProgressBar::hidden())?;
        let mut draw =
            || draw_at(&mut offscreen, seconds, overlay.as_mut(), options.draw.size).and_then(|()| offscreen.finish());
        match capture.as_mut().filter(|_| frame == frames - 1) {
            Some(capture) => capture.around(draw)?,
            None => draw()?,
        }

        if let Some(gif) = &mut gif {
            gif.add(&offscreen.read_picture()?)?;
        } else {
            let bytes = if format == Format::Exr {
                exr(&offscreen.read_light()?)?
            } else {
                output::png(&offscreen.read_picture()?)?
            };
            output::write(&path_of(frame), &bytes)?;
        }
        progress.inc(1);
    }
    if let Some(first) = left_over.iter().min() {
        let (first, count) = (first.display(), left_over.len());
        log::warn!("frames of an earlier run lie beside these, {count} in all, from {first} on; delete or move them");
    }
    gif.map_or(Ok(()), |gif| output::write(&options.out, &gif.finish()?))
}

/// One frame: the steps that remain to `seconds`, and the picture at that time. Labels need an `overlay`.
fn draw_at(
    offscreen: &mut Offscreen<Playback>,
    seconds: f64,
    overlay: Option<&mut Overlay>,
    size: vk::Extent2D,
) -> Result<()> {
    let (steps, lag) = offscreen.way_to(seconds);
    let Some(overlay) = overlay else { return offscreen.draw(steps, lag, None) };
    // The labels show hit counts, so wait until every frame has reported.
    offscreen.finish()?;
    let world = &offscreen.resources.world;
    let (mut camera, shown) = (Camera::new(&world.scene.camera), world.seconds(lag - f64::from(steps)));
    overlay.run_without_input(size, 1.0, |context| lesson::show(context, world, &mut camera, 0, shown, size.into()));
    offscreen.draw(steps, lag, Some(&mut overlay.painter))
}

fn exr(light: &Rgb32FImage) -> Result<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    light.write_to(&mut bytes, ImageFormat::OpenExr)?;
    Ok(bytes.into_inner())
}

/// `shot.png` becomes `shot-0000.png`, with more digits if the last frame needs them.
fn numbered_path(options: &Render, frame: u64) -> PathBuf {
    let digits = (options.frames() - 1).to_string().len().max(4);
    let mut name = options.out.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{frame:0digits$}."));
    name.push(options.out.extension().unwrap_or_default());
    options.out.with_file_name(name)
}

/// The files that are already named like this animation's frames: those that it will replace, and the rest.
fn earlier_frames(options: &Render) -> (Vec<PathBuf>, Vec<PathBuf>) {
    let stem = format!("{}-", options.out.file_stem().unwrap_or_default().display());
    let frame_of = |path: &Path| {
        let digits = path.file_stem()?.to_str()?.strip_prefix(&stem)?;
        digits.parse::<u64>().ok().filter(|_| digits.len() >= 4 && path.extension() == options.out.extension())
    };
    let entries = options.out.with_file_name(".").read_dir().into_iter().flatten().flatten();
    entries
        .map(|entry| options.out.with_file_name(entry.file_name()))
        .filter(|path| frame_of(path).is_some())
        .partition(|path| {
            frame_of(path).is_some_and(|frame| frame < options.frames() && *path == numbered_path(options, frame))
        })
}
