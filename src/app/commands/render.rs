//! The command `render`: a picture, numbered pictures, or a GIF.

use std::io::Cursor;
use std::path::PathBuf;

use anyhow::Result;
use image::{DynamicImage, ImageFormat};
use indicatif::ProgressBar;

use crate::app::cli::{DeviceOptions, Format, Render};
use crate::app::gif::Gif;
use crate::app::host::capture::Capture;
use crate::app::host::offscreen::{Goal, Offscreen};
use crate::app::output;
use crate::app::scene::MOST_STEPS_PER_FRAME;

pub fn run(device: &DeviceOptions, options: &Render) -> Result<()> {
    let (format, frames) = (options.format()?, options.frames());
    let scene = options.scene.load_for(options.time_of(frames - 1))?;
    let numbered = options.duration.is_some() && format != Format::Gif;
    let path_of = |frame: u64| if numbered { numbered_path(options, frame) } else { options.out.clone() };
    output::check(&options.scene.scene, [Some(&*path_of(0))])?;
    let mut capture = options.capture.then(Capture::connect).transpose()?;

    let skipped = scene.steps_until(options.time_of(0));
    let goal = if format == Format::Exr { Goal::LinearLight } else { Goal::Picture };
    let mut offscreen = Offscreen::new(device, scene, options.scene.start, &options.draw, goal)?;
    // The first frame keeps one step for itself, so that a capture of it shows the simulation too.
    offscreen.skip_toward(options.time_of(0), 1, &output::progress(skipped, "steps"))?;

    let mut gif = (format == Format::Gif).then(|| Gif::new(options.draw.size, options.fps)).transpose()?;
    let progress = output::progress(frames, "frames");
    for frame in 0..frames {
        let seconds = options.time_of(frame);
        offscreen.skip_toward(seconds, MOST_STEPS_PER_FRAME, &ProgressBar::hidden())?;
        let mut draw = || offscreen.draw_at(seconds).and_then(|()| offscreen.finish());
        match capture.as_mut().filter(|_| frame == frames - 1) {
            Some(capture) => capture.around(draw)?,
            None => draw()?,
        }

        if let Some(gif) = &mut gif {
            gif.add(&offscreen.read_picture()?)?;
        } else {
            let (image, encoding): (DynamicImage, _) = match format {
                Format::Exr => (offscreen.read_light()?.into(), ImageFormat::OpenExr),
                _ => (DynamicImage::from(offscreen.read_picture()?).into_rgb8().into(), ImageFormat::Png),
            };
            let mut bytes = Cursor::new(Vec::new());
            image.write_to(&mut bytes, encoding)?;
            output::write(&path_of(frame), bytes.get_ref())?;
        }
        progress.inc(1);
    }
    gif.map_or(Ok(()), |gif| output::write(&options.out, &gif.finish()?))
}

/// `shot.png` becomes `shot-0000.png`, with more digits if the last frame needs them.
fn numbered_path(options: &Render, frame: u64) -> PathBuf {
    let digits = (options.frames() - 1).to_string().len().max(4);
    let mut name = options.out.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{frame:0digits$}."));
    name.push(options.out.extension().unwrap_or_default());
    options.out.with_file_name(name)
}
