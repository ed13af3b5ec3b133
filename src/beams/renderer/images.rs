//! The images that the beams' shaders read: the material's textures and the host's depth buffer.

use std::sync::Arc;

use ash::vk;

use crate::beams::shared::{HARD_EDGE, MaterialParams};
use crate::error::check;
use crate::gpu::sync::{COMPUTE_READ, FRAGMENT_READ, NOTHING};
use crate::gpu::{Commands, Device, Image, Owned, Sampled, Texture, create_sampler};
use crate::settings::settings;
use crate::{Attachments, Result};

settings! {
    /// How beams are shaded. [`Exact`](crate::Technique::Exact) has no use for `fade_distance`, since a solid cuts its glow short.
    #[derive(PartialEq)]
    pub struct Material {
        /// A 2D view of a texture of yours, in the layout `SHADER_READ_ONLY_OPTIMAL`. Its top is the
        /// beam's head, and it adds rgb × alpha. Without one, a beam is a round glow.
        /// [`Material::mip_levels`] makes its mipmaps.
        texture: Option<vk::ImageView> = None,
        /// A 2D array view of such textures. A weapon [names a layer](crate::Appearance#structfield.texture) of it, and one that
        /// names none has `texture`. [`Material::layer_levels`] brings pictures to one size. Sparks take no texture.
        textures: Option<vk::ImageView> = None,
        /// How many times a texture repeats across the beam, and along it.
        tiling: [f32; 2] = [1.0, 1.0],
        /// Where in the texture the beam starts.
        offset: [f32; 2] = [0.0, 0.0],
        /// A beam fades out over this many metres before it enters a solid. 0 is a hard edge.
        fade_distance: f32 = 0.0,
        /// Draws the light of a beam without a texture toward its middle, and leaves a faint halo. The total
        /// stays the same, but a core gets brighter. From 0, an even glow, to 1,000; about 20 looks like a lamp.
        focus: f32 = 0.0,
    }
}

impl Material {
    pub(super) fn params(&self) -> Result<MaterialParams> {
        let softness = (1.0 / self.fade_distance.abs()).min(HARD_EDGE);
        check("tiling", &self.tiling, -1e6..=1e6)?;
        check("offset", &self.offset, -1e6..=1e6)?;
        check("fade_distance", &[self.fade_distance], 0.0..=1e9)?;
        check("focus", &[self.focus], 0.0..=1e3)?;
        Ok(MaterialParams { tiling: self.tiling, offset: self.offset, softness, focus: self.focus, has_coats: 0 })
    }

    /// Repeating a texture that is shown once would only filter its tail into its head.
    fn edge(&self) -> vk::SamplerAddressMode {
        let mut ends = self.offset.iter().zip(self.tiling).flat_map(|(&start, tiling)| [start, start + tiling]);
        if ends.all(|end| (0.0..=1.0).contains(&end)) {
            vk::SamplerAddressMode::CLAMP_TO_EDGE
        } else {
            vk::SamplerAddressMode::REPEAT
        }
    }
}

/// Vulkan wants a valid image in each binding that a shader names, even in a branch that is compiled out. This is never read.
struct Placeholder {
    array_view: Owned<vk::ImageView>,
    texture: Texture,
}

pub struct Images {
    texture: Option<vk::ImageView>,
    textures: Option<vk::ImageView>,
    /// It does not filter, because a texel must first be multiplied by its alpha.
    texture_sampler: Owned<vk::Sampler>,
    pub fetched: Owned<vk::Sampler>,
    plain: Placeholder,
    multisampled: Placeholder,
    are_placeholders_ready: bool,
}

impl Images {
    pub fn new(device: &Arc<Device>, material: &Material) -> Result<Self> {
        let (name, format, extent) =
            ("a placeholder", vk::Format::R8G8B8A8_UNORM, vk::Extent2D { width: 1, height: 1 });
        let placeholder = |samples| -> Result<_> {
            let info = Texture::info(format, extent, vk::ImageUsageFlags::COLOR_ATTACHMENT).samples(samples);
            let texture = Texture::new(device, name, info)?;
            Ok(Placeholder { array_view: Image::create_view(device, name, texture.image.raw, format, None)?, texture })
        };
        Ok(Self {
            texture: material.texture,
            textures: material.textures,
            texture_sampler: create_sampler(device, vk::Filter::NEAREST, material.edge())?,
            fetched: create_sampler(device, vk::Filter::NEAREST, vk::SamplerAddressMode::CLAMP_TO_EDGE)?,
            plain: placeholder(vk::SampleCountFlags::TYPE_1)?,
            multisampled: placeholder(vk::SampleCountFlags::TYPE_4)?,
            are_placeholders_ready: false,
        })
    }

    /// Gives the placeholders their layout, the first time.
    pub fn prepare(&mut self, commands: Commands) {
        if !std::mem::replace(&mut self.are_placeholders_ready, true) {
            for placeholder in [&self.plain, &self.multisampled] {
                commands.transition(placeholder.texture.image, NOTHING, FRAGMENT_READ.and(COMPUTE_READ));
            }
        }
    }

    pub fn texture(&self) -> Sampled {
        Sampled::new(self.texture.unwrap_or(self.plain.texture.image.view), *self.texture_sampler)
    }

    pub fn texture_array(&self) -> Sampled {
        Sampled::new(self.textures.unwrap_or(*self.plain.array_view), *self.texture_sampler)
    }

    /// What goes in the binding for depth buffers of one kind: the host's if it is of that kind, or else a placeholder.
    pub fn depth(
        &self,
        attachments: &Attachments,
        depth: Option<vk::ImageView>,
        multisampled: bool,
        layered: bool,
    ) -> Sampled {
        let is_that_kind = (attachments.samples != vk::SampleCountFlags::TYPE_1, attachments.view_mask != 0)
            == (multisampled, layered);
        let Placeholder { array_view, texture } = if multisampled { &self.multisampled } else { &self.plain };
        match depth.zip(attachments.sampled_depth) {
            Some((view, layout)) if is_that_kind => Sampled { view, sampler: *self.fetched, layout },
            _ => Sampled::new(if layered { **array_view } else { texture.image.view }, *self.fetched),
        }
    }
}
