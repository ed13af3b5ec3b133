//! The command `render`: a picture, numbered pictures, or a GIF.

use std::path::{Path, PathBuf};

use anyhow::Result;
use image::ImageFormat;
use indicatif::ProgressBar;

use crate::app::camera::Camera;
use crate::app::cli::{DeviceOptions, Format, Render};
use crate::app::gif::Gif;
use crate::app::host::capture;
use crate::app::host::offscreen::{Goal, OUTPUT_FORMAT, Offscreen};
use crate::app::host::world::World;
use crate::app::overlay::Overlay;
use crate::app::scene::{Lesson, MOST_STEPS_PER_FRAME, Playback};
use crate::app::{follow, lesson, output, terminal};

pub fn run(device: &DeviceOptions, options: &Render) -> Result<()> {
    let (format, frames) = (options.format()?, options.frames());
    let scene = options.scene.load_for(options.time_of(frames - 1), &[])?;
    let numbered = options.duration.is_some() && format != Format::Gif;
    let path_of = |frame: u64| if numbered { numbered_path(options, frame) } else { options.out.clone() };
    let (replaced, left_over) = if numbered { earlier_frames(options) } else { Default::default() };
    let first = path_of(0);
    let files = replaced.iter().filter(|path| **path != first).chain([&first]);
    output::check(Some(&options.scene.scene), &scene, files.map(|path| Some(&**path)))?;

    let skipped = scene.steps_until(options.time_of(0));
    let goal = if format == Format::Exr { Goal::LinearLight } else { Goal::Picture };
    let has_labels =
        (scene.lesson != Lesson::None || options.beam.follow.is_some()) && goal == Goal::Picture && !options.alpha;
    let mut offscreen = super::open_offscreen(&device.open()?, scene, options.scene.start, &options.draw, goal)?;
    offscreen.effects_alone = options.alpha;
    options.beam.follow.iter().try_for_each(|name| offscreen.resources.world.follow(name))?;
    let mut overlay = has_labels.then(|| Overlay::new(&offscreen.shaders, OUTPUT_FORMAT)).transpose()?;
    if let Some(overlay) = &mut overlay {
        overlay.find_letters_for(offscreen.resources.world.scene.names());
    }
    offscreen.skip_toward(options.time_of(0), 1, &terminal::progress(skipped, "steps"))?;

    let mut gif = (format == Format::Gif).then(|| Gif::new(options.draw.size, options.fps)).transpose()?;
    let progress = terminal::progress(frames, "frames");
    for frame in 0..frames {
        let seconds = options.time_of(frame);
        // A capture holds one step. Replaying a second could put the beams in other slots, since threads race for those.
        let is_captured = options.capture && frame == frames - 1;
        offscreen.skip_toward(seconds, if is_captured { 1 } else { MOST_STEPS_PER_FRAME }, &ProgressBar::hidden())?;
        let mut draw = || draw_at(&mut offscreen, seconds, overlay.as_mut(), options).and_then(|()| offscreen.finish());
        if is_captured { capture::around(draw) } else { draw() }?;

        if let Some(gif) = &mut gif {
            gif.add(&offscreen.read_picture()?)?;
        } else {
            output::write(&path_of(frame), &still(&offscreen, format)?)?;
        }
        progress.inc(1);
    }
    let (_, lag) = offscreen.way_to(options.time_of(frames - 1));
    let notes = offscreen.resources.world.snapshot(offscreen.camera, lag, options.draw.size.into()).notes;
    // The first says what has become of the beam. The rest are of use only with a capture.
    notes.iter().take(if options.capture { usize::MAX } else { 1 }).for_each(|note| log::info!("{note}"));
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
    options: &Render,
) -> Result<()> {
    let (steps, lag) = offscreen.way_to(seconds);
    if overlay.is_none() && options.beam.follow.is_none() {
        return offscreen.draw(steps, lag, None);
    }
    // Labels show hit counts, and where the followed beam is. So the steps come first, and report.
    offscreen.skip(steps)?;
    offscreen.finish()?;
    let (world, size) = (&offscreen.resources.world, options.draw.size);
    let (camera, shown) = (offscreen.camera.get_or_insert(Camera::new(&world.scene.camera)), world.seconds(lag));
    if options.beam.ride {
        follow::ride(camera, world, shown);
    }
    let painter = overlay.map(|overlay| {
        overlay.run_without_input(size, 1.0, |context| lesson::show(context, world, camera, 0, shown, size.into()));
        &mut overlay.painter
    });
    offscreen.draw(0, lag, painter)
}

/// The file of the frame that was drawn last.
fn still(offscreen: &Offscreen<Playback>, format: Format) -> Result<Vec<u8>> {
    match (format, offscreen.effects_alone) {
        (Format::Exr, true) => output::encode(offscreen.read_light_and_alpha()?.into(), ImageFormat::OpenExr),
        (Format::Exr, false) => output::encode(offscreen.read_light()?.into(), ImageFormat::OpenExr),
        (_, true) => output::png_with_alpha(offscreen.read_picture()?),
        (_, false) => output::png(&offscreen.read_picture()?),
    }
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
