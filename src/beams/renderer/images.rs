//! The images that the beams' shaders read: the material's texture and the host's depth buffer.

use std::sync::Arc;

use ash::vk;

use super::super::shared::{HARD_EDGE, MaterialParams};
use crate::error::check;
use crate::gpu::sync::{COMPUTE_READ, FRAGMENT_READ, NOTHING};
use crate::gpu::{Binding, Commands, Device, Image, Owned, Texture, create_sampler};
use crate::settings::settings;
use crate::{Attachments, Result};

settings! {
    /// How beams are shaded. [`Exact`](crate::Technique::Exact) takes only the focus from it.
    pub struct Material {
        /// A 2D view of a texture of yours, in the layout `SHADER_READ_ONLY_OPTIMAL`. Its top is the
        /// beam's head, and it adds rgb × alpha. Without one, a beam is a round glow.
        texture: Option<vk::ImageView> = None,
        /// How many times the texture repeats across the beam, and along it.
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
        Ok(MaterialParams { tiling: self.tiling, offset: self.offset, softness, focus: self.focus.max(0.01) })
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

pub struct Images {
    texture: Option<vk::ImageView>,
    filtered: Owned<vk::Sampler>,
    fetched: Owned<vk::Sampler>,
    /// Vulkan wants a valid image in each binding that a shader names, even in a branch that is
    /// compiled out. These are never read. Their views are in the order of occlusion.glsl's bindings.
    placeholder_views: Vec<Owned<vk::ImageView>>,
    placeholders: [Texture; 2],
    are_placeholders_ready: bool,
}

impl Images {
    pub fn new(device: &Arc<Device>, material: &Material) -> Result<Self> {
        let format = vk::Format::R8G8B8A8_UNORM;
        let placeholder = |samples| {
            let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::COLOR_ATTACHMENT;
            Texture::new(device, "a placeholder", format, vk::Extent2D { width: 1, height: 1 }, 1, samples, usage)
        };
        let placeholders = [placeholder(vk::SampleCountFlags::TYPE_1)?, placeholder(vk::SampleCountFlags::TYPE_4)?];
        let views = [vk::ImageViewType::TYPE_2D, vk::ImageViewType::TYPE_2D_ARRAY].into_iter().flat_map(|kind| {
            placeholders.iter().map(move |it| Image::create_view(device, "a placeholder", it.image.raw, format, kind))
        });
        Ok(Self {
            texture: material.texture,
            filtered: create_sampler(device, vk::Filter::LINEAR, material.edge())?,
            fetched: create_sampler(device, vk::Filter::NEAREST, vk::SamplerAddressMode::CLAMP_TO_EDGE)?,
            placeholder_views: views.collect::<Result<_>>()?,
            placeholders,
            are_placeholders_ready: false,
        })
    }

    /// Gives the placeholders their layout, the first time.
    pub fn prepare(&mut self, commands: Commands) {
        if !std::mem::replace(&mut self.are_placeholders_ready, true) {
            self.placeholders
                .iter()
                .for_each(|it| commands.transition(it.image, NOTHING, FRAGMENT_READ.and(COMPUTE_READ)));
        }
    }

    /// The texture, and then the four kinds of depth buffer.
    pub fn bindings(&self, attachments: &Attachments, depth: Option<vk::ImageView>) -> [Binding<'static>; 5] {
        let texture = Binding::sampled(self.texture.unwrap_or(*self.placeholder_views[0]), *self.filtered);
        let kind = usize::from(attachments.samples != vk::SampleCountFlags::TYPE_1)
            + 2 * usize::from(attachments.view_mask != 0);
        let depth_for = |binding: usize| match depth.zip(attachments.sampled_depth) {
            Some((view, layout)) if binding == kind => Binding::Image(view, *self.fetched, layout),
            _ => Binding::sampled(*self.placeholder_views[binding], *self.fetched),
        };
        [texture, depth_for(0), depth_for(1), depth_for(2), depth_for(3)]
    }
}
