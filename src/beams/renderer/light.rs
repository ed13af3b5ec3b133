//! The light image, in which a renderer adds up all its light before any of it reaches the host's picture.
//!
//! A blend rounds to the format that it goes into. In a host's format, a faint beam in front of a bright sky
//! is often less than that rounding, and any number of them would add nothing. Here they are summed in
//! float32, from black. Each eye has a layer of its own, because viewports may overlap. In a frame with matter,
//! each has a further layer for that, or one for each sample of the depth buffer.

use std::sync::Arc;

use ash::vk::{self, Format};

use crate::beams::checked_view::CheckedView;
use crate::beams::shared::ViewParams;
use crate::gpu::{Device, Image, Owned, Texture, pixels_of};
use crate::{Attachments, Result};

/// One layer of the light image: a view or, with multiview, one eye of the views that are drawn together.
#[derive(Clone, Copy)]
pub struct Eye {
    /// The index that the host gives to `cmd_draw` for it.
    pub view: usize,
    /// With multiview it has the first eye's viewport, technique and exposure.
    pub camera: CheckedView,
    /// Whether this layer holds that eye's matter, or all that only glows.
    pub is_matter: bool,
}

impl Eye {
    /// All the eyes that the host may ask for, in the order of the light image's layers. With matter, all come again for each sample.
    pub fn all(attachments: &Attachments, cameras: &[CheckedView], has_matter: bool) -> Vec<Self> {
        let together = attachments.view_mask.checked_ilog2().map_or(1, |last| last as usize + 1);
        let mut eyes = Vec::new();
        for (view, cameras) in
            cameras.windows(together).enumerate().filter(|(view, _)| attachments.views >> view & 1 == 1)
        {
            for (layer, camera) in (0..).zip(cameras) {
                let mut camera = CheckedView { params: camera.params, ..cameras[0] };
                (camera.params.layer, camera.params.corner) = (layer, cameras[0].params.corner);
                eyes.push(Self { view, camera, is_matter: false });
            }
        }
        let samples = if has_matter { matter_samples(attachments) } else { 0 };
        let matter = (0..samples).flat_map(|nth_sample| {
            let for_sample =
                move |it: CheckedView| CheckedView { params: ViewParams { nth_sample, ..it.params }, ..it };
            eyes.iter().map(move |eye| Self { camera: for_sample(eye.camera), is_matter: true, ..*eye })
        });
        eyes.iter().copied().chain(matter).collect()
    }

    /// The host's pixels that it covers. No attachment is larger than the device's largest.
    pub fn area(&self, limits: &vk::PhysicalDeviceLimits) -> vk::Rect2D {
        let area = pixels_of(self.camera.viewport);
        let width = area.extent.width.clamp(1, limits.max_framebuffer_width.min(limits.max_image_dimension2_d));
        let height = area.extent.height.clamp(1, limits.max_framebuffer_height.min(limits.max_image_dimension2_d));
        area.extent(vk::Extent2D { width, height })
    }
}

/// Frames share it, because they are drawn one after another.
pub struct LightImage {
    pub all_layers: Owned<vk::ImageView>,
    layers: Vec<Owned<vk::ImageView>>,
    pub texture: Texture,
}

impl LightImage {
    pub fn format(device: &Device, attachments: &Attachments) -> Format {
        if attachments.half_floats { Format::R16G16B16A16_SFLOAT } else { device.finest_color_format() }
    }

    /// The `old` one if it has room for these eyes, or else one that has room for both.
    pub fn fitting(device: &Arc<Device>, format: Format, eyes: &[Eye], old: Option<&Arc<Self>>) -> Result<Arc<Self>> {
        let size = |extent: vk::Extent2D, layers: usize| glam::uvec3(extent.width, extent.height, layers as u32);
        let had = old.map_or(glam::UVec3::ONE, |old| size(old.texture.image.extent, old.layers.len()));
        let wanted = eyes.iter().fold(had, |most, eye| most.max(size(eye.area(&device.limits).extent, eyes.len())));
        if let Some(old) = old.filter(|_| wanted == had) {
            return Ok(old.clone());
        }
        let extent = vk::Extent2D { width: wanted.x, height: wanted.y };
        let info = Texture::info(format, extent, vk::ImageUsageFlags::COLOR_ATTACHMENT).array_layers(wanted.z);
        let texture = Texture::new(device, "light image", info)?;
        let view = |layer| Image::create_view(device, "light image", texture.image.raw, format, layer);
        let layers = (0..wanted.z).map(|layer| view(Some(layer))).collect::<Result<_>>()?;
        Ok(Arc::new(Self { all_layers: view(None)?, layers, texture }))
    }

    /// The part of one layer that an eye of this size is drawn into.
    pub fn part(&self, layer: usize, extent: vk::Extent2D) -> Image {
        Image { view: *self.layers[layer], extent, ..self.texture.image }
    }
}

/// How many times matter is drawn. Without solids, all the samples of a pixel see the same.
pub fn matter_samples(attachments: &Attachments) -> u32 {
    attachments.sampled_depth.map_or(1, |_| attachments.samples.as_raw())
}

/// The most light that a channel of the host's picture is given.
pub fn brightest(attachments: &Attachments) -> f32 {
    attachments.brightest.unwrap_or(match attachments.color_format {
        Format::R32_SFLOAT | Format::R32G32_SFLOAT | Format::R32G32B32_SFLOAT | Format::R32G32B32A32_SFLOAT => f32::MAX,
        // The most that all of these hold. In half floats it leaves room for what the host has drawn.
        Format::R16_SFLOAT
        | Format::R16G16_SFLOAT
        | Format::R16G16B16_SFLOAT
        | Format::R16G16B16A16_SFLOAT
        | Format::B10G11R11_UFLOAT_PACK32
        | Format::E5B9G9R9_UFLOAT_PACK32 => 64_512.0,
        _ => 1.0,
    })
}
