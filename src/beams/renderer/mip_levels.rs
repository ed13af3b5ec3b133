//! Mipmaps that hold the same light as their texture.

use ash::vk;
use glam::Vec4;
use half::f16;

use super::Material;
use crate::Result;
use crate::error::require;

/// Red, green, blue and straight alpha, as the bits of half floats.
type Texel = [u16; 4];

impl Material {
    /// Makes every mip level of a [`texture`](#structfield.texture), the largest first, for an image of the format
    /// `R16G16B16A16_SFLOAT`. `pixels` are rows of 8-bit sRGB with straight alpha, as in a PNG.
    ///
    /// Each level adds the same light as the picture. Levels that are blitted do not, because a blit averages colour
    /// and alpha apart.
    pub fn mip_levels(extent: vk::Extent2D, pixels: &[u8]) -> Result<Vec<Vec<[u16; 4]>>> {
        let (mut width, mut height) = (extent.width as usize, extent.height as usize);
        let is_whole = !pixels.is_empty() && pixels.len() as u128 == 4 * width as u128 * height as u128;
        require(is_whole, "pixels", "four bytes for each pixel of an extent that is not empty")?;

        let linear: [u16; 256] = std::array::from_fn(|byte| half(decode_srgb(byte as f32 / 255.0)));
        let texel = |pixel: &[u8]| {
            let [r, g, b] = [0, 1, 2].map(|channel| linear[usize::from(pixel[channel])]);
            [r, g, b, half(f32::from(pixel[3]) / 255.0)]
        };
        let mut levels = vec![Vec::from_iter(pixels.chunks_exact(4).map(texel))];
        while width * height > 1 {
            let (larger, columns, rows) = (&levels[levels.len() - 1], halve(width), halve(height));
            let mean = |row: &Shares, column: &Shares| -> Vec4 {
                let along = |y| column.iter().map(|&(x, share)| light_of(larger[y * width + x]) * share).sum::<Vec4>();
                row.iter().map(|&(y, share)| along(y) * share).sum()
            };
            let level = rows.iter().flat_map(|row| columns.iter().map(move |column| texel_of(mean(row, column))));
            levels.push(level.collect());
            (width, height) = (columns.len(), rows.len());
        }
        Ok(levels)
    }
}

/// The texels that lie under one of the next level, each with the share of it that they fill.
type Shares = Vec<(usize, f32)>;

/// One side of the next level. If `side` is odd, a texel there covers parts of three.
fn halve(side: usize) -> Vec<Shares> {
    let halved = (side / 2).max(1);
    let under = |texel: usize| {
        // In these units a texel is `halved` long, and one of the next level is `side` long.
        let (start, end) = (texel * side, (texel + 1) * side);
        let overlap = |old: usize| end.min((old + 1) * halved) - start.max(old * halved);
        (start / halved..end.div_ceil(halved)).map(|old| (old, overlap(old) as f32 / side as f32)).collect()
    };
    (0..halved).map(under).collect()
}

/// What a texel adds to a beam's colour and to its core, as in `shaders/draw/texture.glsl`.
fn light_of(texel: Texel) -> Vec4 {
    let texel = Vec4::from(texel.map(|bits| f16::from_bits(bits).to_f32()));
    texel.with_w(texel.w.powi(3)) * texel.w
}

/// The texel that adds this light.
fn texel_of(light: Vec4) -> Texel {
    let alpha = light.w.sqrt().sqrt();
    (light / alpha.max(f32::MIN_POSITIVE)).with_w(alpha).to_array().map(half)
}

fn half(value: f32) -> u16 {
    f16::from_f32(value).to_bits()
}

/// The formula of IEC 61966-2-1.
fn decode_srgb(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}
