//! A looping GIF that stays small: each frame stores only the pixels that visibly changed, and
//! spends its whole palette on them.

use anyhow::Result;
use ash::vk;
use color_quant::NeuQuant;
use image::RgbaImage;

const TRANSPARENT: u8 = 255;

pub struct Gif {
    encoder: gif::Encoder<Vec<u8>>,
    /// What a viewer shows so far; empty before the first frame.
    shown: Vec<[u8; 4]>,
    fps: f64,
    frames: u32,
}

impl Gif {
    pub fn new(size: vk::Extent2D, fps: f64) -> Result<Self> {
        let mut encoder = gif::Encoder::new(Vec::new(), size.width.try_into()?, size.height.try_into()?, &[])?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        Ok(Self { encoder, shown: Vec::new(), fps, frames: 0 })
    }

    pub fn add(&mut self, picture: &RgbaImage) -> Result<()> {
        let pixels: &[[u8; 4]] = bytemuck::cast_slice(picture.as_raw());
        let is_kept = |index: usize| self.shown.get(index).is_some_and(|old| is_near(old, &pixels[index]));
        let changed: Vec<usize> = (0..pixels.len()).filter(|&index| !is_kept(index)).collect();

        // The quantiser learns by repetition, so a few pixels are shown to it many times.
        let samples = changed.iter().cycle().take(changed.len().max(100_000)).flat_map(|&index| pixels[index]);
        let palette = NeuQuant::new(3, TRANSPARENT.into(), &samples.collect::<Vec<u8>>());

        // Runs are what compress, so a pixel repeats the one before it wherever that is near enough.
        let mut indices = vec![TRANSPARENT; pixels.len()];
        let mut run = TRANSPARENT;
        let is_first = self.shown.is_empty();
        self.shown.resize(pixels.len(), [0; 4]);
        for ((pixel, shown), index) in pixels.iter().zip(&mut self.shown).zip(&mut indices) {
            if !palette.lookup(run.into()).is_some_and(|color| is_near(&color, pixel)) {
                run = if !is_first && is_near(shown, pixel) { TRANSPARENT } else { palette.index_of(pixel) as u8 };
            }
            *shown = palette.lookup(run.into()).unwrap_or(*shown);
            *index = run;
        }

        // Delays are in hundredths of a second. Rounding the times, not the delays, keeps the total right.
        let time = |frame: u32| (f64::from(frame) * 100.0 / self.fps).round();
        self.encoder.write_frame(&gif::Frame {
            width: picture.width().try_into()?,
            height: picture.height().try_into()?,
            delay: (time(self.frames + 1) - time(self.frames)) as u16,
            transparent: Some(TRANSPARENT),
            palette: Some([palette.color_map_rgb(), vec![0; 3]].concat()),
            buffer: indices.into(),
            ..gif::Frame::default()
        })?;
        self.frames += 1;
        Ok(())
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        Ok(self.encoder.into_inner()?)
    }
}

/// The eye forgives more in a bright pixel.
fn is_near(shown: &[u8; 4], wanted: &[u8; 4]) -> bool {
    let peak = wanted[0].max(wanted[1]).max(wanted[2]);
    let tolerance = (peak / 4).min(3) + peak / 48;
    (0..3).all(|channel| shown[channel].abs_diff(wanted[channel]) <= tolerance)
}
