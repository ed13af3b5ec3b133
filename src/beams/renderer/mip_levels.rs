//! Mipmaps that hold the same light as their texture.

use ash::vk;
use glam::Vec4;
use half::f16;

use super::Material;
use crate::Result;
use crate::error::{check, require};

/// Red, green, blue and straight alpha, as the bits of half floats.
type Texel = [u16; 4];

impl Material {
    /// Makes every mip level of a [`texture`](#structfield.texture), the largest first, for an image of the format
    /// `R16G16B16A16_SFLOAT`. `pixels` are rows of 8-bit sRGB with straight alpha, as in a PNG.
    ///
    /// Each level adds the same light as the picture. Levels that are blitted do not, because a blit averages colour
    /// and alpha apart.
    pub fn mip_levels(extent: vk::Extent2D, pixels: &[u8]) -> Result<Vec<Vec<[u16; 4]>>> {
        Self::layer_levels(extent, pixels, extent)
    }

    /// The same for a layer of [`textures`](#structfield.textures), with the picture stretched to the size `layer`.
    pub fn layer_levels(extent: vk::Extent2D, pixels: &[u8], layer: vk::Extent2D) -> Result<Vec<Vec<[u16; 4]>>> {
        let [from, mut size] = [extent, layer].map(|it| [it.width as usize, it.height as usize]);
        let is_whole = !pixels.is_empty() && pixels.len() as u128 == 4 * from[0] as u128 * from[1] as u128;
        require(is_whole, "pixels", "four bytes for each pixel of an extent that is not empty")?;
        check("layer", &size, 1..=from[0].max(from[1]).max(16_384))?;

        let linear: [u16; 256] = std::array::from_fn(|byte| half(decode_srgb(byte as f32 / 255.0)));
        let texel = |pixel: &[u8]| {
            let [r, g, b] = [0, 1, 2].map(|channel| linear[usize::from(pixel[channel])]);
            [r, g, b, half(f32::from(pixel[3]) / 255.0)]
        };
        let picture = Vec::from_iter(pixels.chunks_exact(4).map(texel));
        let mut levels = vec![if size == from { picture } else { resized(&picture, from, size) }];
        while size != [1, 1] {
            let halved = size.map(|side| (side / 2).max(1));
            levels.push(resized(&levels[levels.len() - 1], size, halved));
            size = halved;
        }
        Ok(levels)
    }
}

fn resized(texels: &[Texel], from: [usize; 2], to: [usize; 2]) -> Vec<Texel> {
    let [columns, rows] =
        [0, 1].map(|axis| Vec::from_iter((0..to[axis]).map(|texel| shares(texel, from[axis], to[axis]))));
    let mean = |row: &Shares, column: &Shares| -> Vec4 {
        let along = |y| column.iter().map(|&(x, share)| light_of(texels[y * from[0] + x]) * share).sum::<Vec4>();
        row.iter().map(|&(y, share)| along(y) * share).sum()
    };
    rows.iter().flat_map(|row| columns.iter().map(move |column| texel_of(mean(row, column)))).collect()
}

/// The old texels that make up a new one, each with the share of it that they fill.
type Shares = Vec<(usize, f32)>;

/// Along one side, which goes `from` so many texels `to` so many. A new texel is the mean of what lies under it, or
/// under an old texel's length about it if that is more. So a picture that is enlarged stays smooth.
fn shares(texel: usize, from: usize, to: usize) -> Shares {
    let stride = from as f64 / to as f64;
    let (middle, length) = ((texel as f64 + 0.5) * stride, stride.max(1.0));
    let (start, end) = (middle - length / 2.0, middle + length / 2.0);
    let share = |old: f64| ((end.min(old + 1.0) - start.max(old)) / length) as f32;
    (start.floor() as i64..end.ceil() as i64)
        .map(|old| (old.clamp(0, from as i64 - 1) as usize, share(old as f64)))
        .collect()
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
