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

/// Halving stops near this height, so the blur's reach follows the picture's size.
const SMALLEST_LEVEL: u32 = 20;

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
    /// Each with the descriptors for reading it. Each is half the size of the one before, but for the
    /// last, which is a wide blur of it.
    levels: Vec<(Texture, DescriptorSet)>,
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
        let filter = |name, fragment, blend, taps| {
            build(name, fragment, LEVEL_FORMAT, blend, Constants { taps, ..Constants::default() })
        };
        let filters = || -> Result<_> {
            Ok(BloomPipelines {
                first_down: filter("bloom down", "bloom.frag", Blend::Replace, 1)?,
                down: filter("bloom down", "bloom.frag", Blend::Replace, 4)?,
                tail: filter("bloom tail", "bloom_tail.frag", Blend::Replace, 0)?,
                up: filter("bloom up", "bloom.frag", Blend::Over, 8)?,
                last_up: filter("bloom up", "bloom.frag", Blend::Over, 1)?,
            })
        };
        let plain = Constants { target_encodes: is_srgb(output), ..Constants::default() };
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
            filtered: create_sampler(&pipelines.device, vk::Filter::LINEAR, vk::SamplerAddressMode::CLAMP_TO_EDGE)?,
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
        let halvings = (picture.extent.height / SMALLEST_LEVEL).max(2).ilog2();
        let count = if self.bloom.is_some() { halvings + 1 } else { 0 };
        let level = |level: u32| {
            let (vk::Extent2D { width, height }, scale) = (picture.extent, 1 << level.min(halvings));
            let extent = vk::Extent2D { width: width.div_ceil(scale), height: height.div_ceil(scale) };
            let name = format!("bloom level {level}");
            let texture = Texture::attachment(device, &name, LEVEL_FORMAT, extent)?;
            let set = reading(&name, texture.image, texture.image)?;
            Ok((texture, set))
        };
        let levels = (1..=count).map(level).collect::<Result<Vec<_>>>()?;
        let blurred = levels.first().map_or(picture, |(texture, _)| texture.image);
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
        for (index, (level, set)) in images.levels.iter().enumerate() {
            commands.transition(level.image, FRAGMENT_READ.discarded(), COLOR);
            let down = if index == last {
                &bloom.tail
            } else if index == 0 {
                &bloom.first_down
            } else {
                &bloom.down
            };
            filter(down, source, level.image, Load::Anything, Resample { reach: 0.75, share: 1.0 });
            source = set;
        }
        for (index, (level, set)) in images.levels.iter().enumerate().rev().skip(1) {
            commands.transition(level.image, FRAGMENT_READ, COLOR);
            let up = if index == 0 { &bloom.last_up } else { &bloom.up };
            filter(up, source, level.image, Load::Kept, Resample { reach: 0.5, share: radius });
            source = set;
        }
    }

    /// `bloom` is the share of the light that is blurred. With `overdraw`, the picture holds counts, and they are shown as colours.
    pub fn tone_map(&self, commands: Commands, images: &PostImages, output: Image, bloom: f32, overdraw: bool) {
        commands.render(output, Load::Anything, None, || {
            commands.bind(
                if overdraw { &self.heat_map } else { &self.tone_map },
                &images.picture,
                &(),
                &Grade { bloom },
            );
            commands.draw(3, 1);
        });
    }
}

pub fn is_srgb(format: vk::Format) -> bool {
    matches!(format, vk::Format::B8G8R8A8_SRGB | vk::Format::R8G8B8A8_SRGB | vk::Format::A8B8G8R8_SRGB_PACK32)
}
