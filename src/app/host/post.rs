//! From linear light to the screen: bloom, then tone mapping.
//!
//! The bloom has no threshold. It moves a share of all light into a blur made of ever smaller
//! copies of the picture, so the total stays the same.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;
use homing_beams::gpu::sync::{COLOR, FRAGMENT_READ};
use homing_beams::gpu::{
    Blend, Commands, DescriptorSet, Device, Graphics, Image, Load, Owned, Pipeline, Pipelines, Sampled, Texture,
    create_sampler,
};

use crate::app::shared::post::{Bindings, Constants, LAYOUT};
use crate::app::shared::{Grade, Resample};

const LEVEL_FORMAT: vk::Format = vk::Format::R16G16B16A16_SFLOAT;

/// How many cells high each level is, whatever the picture's size. So a halo is always the same share of the picture.
/// The last is a wide blur of the one before.
const LEVEL_ROWS: [u32; 6] = [360, 180, 90, 45, 23, 23];

pub struct Post {
    bloom: Option<BloomPipelines>,
    tone_map: Arc<Pipeline>,
    heat_map: Arc<Pipeline>,
    filtered: Owned<vk::Sampler>,
}

/// The largest level costs most and needs least, so it has simpler filters than the rest.
struct BloomPipelines {
    first_down: Arc<Pipeline>,
    down: Arc<Pipeline>,
    tail: Arc<Pipeline>,
    up: Arc<Pipeline>,
    last_up: Arc<Pipeline>,
}

/// What [`Post`] needs for one HDR image.
pub struct PostImages {
    picture: DescriptorSet,
    levels: Vec<Level>,
}

/// A blurred copy of the picture. It has a texel for each cell, or for each pixel if the picture has fewer of those.
struct Level {
    texture: Texture,
    /// The descriptors for reading it.
    set: DescriptorSet,
    /// The size of a cell, as a share of the picture's width and height.
    cell: [f32; 2],
}

impl Post {
    pub fn new(pipelines: &Pipelines, bloom: bool, output: vk::Format) -> Result<Self> {
        let build = |name, fragment, format, blend, constants: Constants| {
            pipelines.graphics(
                name,
                Graphics::new(["fullscreen.vert", fragment], format, blend),
                LAYOUT,
                &constants.list(),
            )
        };
        let filter = |name, fragment, blend, constants| build(name, fragment, LEVEL_FORMAT, blend, constants);
        let none = Constants::default();
        let filters = || -> Result<_> {
            Ok(BloomPipelines {
                first_down: filter("bloom down", "bloom_down.frag", Blend::Replace, Constants { span: 2, ..none })?,
                down: filter("bloom down", "bloom_down.frag", Blend::Replace, Constants { span: 3, ..none })?,
                tail: filter("bloom tail", "bloom_tail.frag", Blend::Replace, none)?,
                up: filter("bloom up", "bloom_up.frag", Blend::Over, Constants { taps: 8, ..none })?,
                last_up: filter("bloom up", "bloom_up.frag", Blend::Over, Constants { taps: 1, ..none })?,
            })
        };
        let plain = Constants { target_encodes: is_srgb(output), ..none };
        Ok(Self {
            bloom: bloom.then(filters).transpose()?,
            tone_map: build("tone map", "tone_map.frag", output, Blend::Replace, Constants { bloom, ..plain })?,
            heat_map: build(
                "heat map",
                "tone_map.frag",
                output,
                Blend::Replace,
                Constants { overdraw: true, ..plain },
            )?,
            // What a filter spreads past the picture's edge is mirrored back in.
            filtered: create_sampler(&pipelines.device, vk::Filter::LINEAR, vk::SamplerAddressMode::MIRRORED_REPEAT)?,
        })
    }

    pub fn images(&self, device: &Arc<Device>, picture: Image) -> Result<PostImages> {
        let reading = |name: &str, source: Image, blurred: Image| -> Result<_> {
            let (set, [source, blurred]) = (
                DescriptorSet::new(device, name, LAYOUT)?,
                [source, blurred].map(|it| Sampled::new(it.view, *self.filtered)),
            );
            set.write(Bindings { source, blurred }.list());
            Ok(set)
        };
        let level = |(index, &rows): (usize, &u32)| {
            let vk::Extent2D { width, height } = picture.extent;
            let columns = ((rows * width + height / 2) / height).max(1);
            let extent = vk::Extent2D { width: columns.min(width), height: rows.min(height) };
            let name = format!("bloom level {}", index + 1);
            let texture = Texture::attachment(device, &name, LEVEL_FORMAT, extent)?;
            let set = reading(&name, texture.image, texture.image)?;
            Ok(Level { texture, set, cell: [columns, rows].map(|cells| 1.0 / cells as f32) })
        };
        let rows = if self.bloom.is_some() { &LEVEL_ROWS[..] } else { &[] };
        let levels = rows.iter().enumerate().map(level).collect::<Result<Vec<_>>>()?;
        let blurred = levels.first().map_or(picture, |level| level.texture.image);
        Ok(PostImages { picture: reading("linear picture", picture, blurred)?, levels })
    }

    /// Blurs the picture, which must be ready to sample. Each level takes the share `radius` from the wider one.
    pub fn blur(&self, commands: Commands, images: &PostImages, radius: f32) {
        let Some(bloom) = &self.bloom else { return };
        let filter = |pipeline: &Pipeline, source: &DescriptorSet, target: Image, load: Load, resample: Resample| {
            commands.render(target, load, None, || {
                commands.bind(pipeline, source, &(), &resample);
                commands.draw(3, 1);
            });
            commands.transition(target, COLOR, FRAGMENT_READ);
        };
        let (mut source, last) = (&images.picture, images.levels.len() - 1);
        for (index, Level { texture, set, cell }) in images.levels.iter().enumerate() {
            commands.transition(texture.image, FRAGMENT_READ.discarded(), COLOR);
            let down = if index == last {
                &bloom.tail
            } else if index == 0 {
                &bloom.first_down
            } else {
                &bloom.down
            };
            filter(down, source, texture.image, Load::Anything, Resample { cell: *cell, share: 1.0 });
            source = set;
        }
        for index in (0..last).rev() {
            let (target, wider) = (images.levels[index].texture.image, &images.levels[index + 1]);
            commands.transition(target, FRAGMENT_READ, COLOR);
            let up = if index == 0 { &bloom.last_up } else { &bloom.up };
            filter(up, &wider.set, target, Load::Kept, Resample { cell: wider.cell, share: radius });
        }
    }

    /// With `overdraw`, the picture holds counts, and they are shown as colours.
    pub fn tone_map(&self, commands: Commands, images: &PostImages, output: Image, grade: Grade, overdraw: bool) {
        commands.render(output, Load::Anything, None, || {
            commands.bind(if overdraw { &self.heat_map } else { &self.tone_map }, &images.picture, &(), &grade);
            commands.draw(3, 1);
        });
    }
}

pub fn is_srgb(format: vk::Format) -> bool {
    matches!(format, vk::Format::B8G8R8A8_SRGB | vk::Format::R8G8B8A8_SRGB | vk::Format::A8B8G8R8_SRGB_PACK32)
}
