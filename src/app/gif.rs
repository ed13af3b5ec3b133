//! A looping GIF that stays small: each frame stores only the pixels that visibly changed, and
//! spends its whole palette on them.

use anyhow::Result;
use ash::vk;
use color_quant::NeuQuant;
use image::RgbaImage;

/// A pixel is kept while every channel is within this of what it was when last drawn.
const TOLERANCE: u8 = 3;
const TRANSPARENT: u8 = 255;

pub struct Gif {
    encoder: gif::Encoder<Vec<u8>>,
    /// Each pixel's colour when it was last drawn; empty before the first frame.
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
        let differs = |index: usize| {
            self.shown
                .get(index)
                .is_none_or(|old| (0..3).any(|channel| old[channel].abs_diff(pixels[index][channel]) > TOLERANCE))
        };
        let changed: Vec<usize> = (0..pixels.len()).filter(|&index| differs(index)).collect();

        // The quantiser learns by repetition, so a few pixels are shown to it many times.
        let samples: Vec<u8> =
            changed.iter().cycle().take(changed.len().max(100_000)).flat_map(|&index| pixels[index]).collect();
        let palette = NeuQuant::new(3, TRANSPARENT.into(), &samples);
        let mut indices = vec![TRANSPARENT; pixels.len()];
        self.shown.resize(pixels.len(), [0; 4]);
        for index in changed {
            indices[index] = palette.index_of(&pixels[index]) as u8;
            self.shown[index] = pixels[index];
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
