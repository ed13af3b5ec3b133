//! The second way to draw a beam, for swarms: a compute shader adds those of a few pixels into a
//! fixed-point buffer, because a rasteriser's cost per primitive would outweigh their pixels.

use std::sync::Arc;

use ash::vk;

use super::SmallBeams;
use super::view::Camera;
use crate::Result;
use crate::gpu::{Buffer, Device, Owned};

/// With fewer live beams, clearing and reading the splat buffer costs more than it saves.
const CROWD: u32 = 20_000;

/// A beam is small when it is shorter than this, in pixels.
const SMALL_PIXELS: f32 = 10.0;

/// A splat ignores perspective within the beam, so it must also be this much shorter than it is far.
const SMALL_ANGLE: f32 = 0.05;

impl SmallBeams {
    pub(super) fn splats(self, alive: u32) -> bool {
        self == Self::Compute || self == Self::Auto && alive >= CROWD
    }
}

/// The length in pixels under which a beam can be splatted in this view.
pub fn longest_in_pixels(camera: &Camera) -> f32 {
    if camera.is_orthographic() { 0.0 } else { SMALL_PIXELS.min(SMALL_ANGLE / camera.params.pixel) }
}

/// Two 64-bit words a pixel.
pub struct SplatBuffer {
    pub texels: Owned<vk::BufferView>,
    pub buffer: Buffer,
}

impl SplatBuffer {
    /// `None` if the viewport is not whole pixels from the attachment's corner, or if the device
    /// cannot bind so much.
    pub fn bytes_for(device: &Device, viewport: &vk::Viewport) -> Option<usize> {
        let is_plain = [viewport.x, viewport.y, viewport.width.fract(), viewport.height.fract()] == [0.0; 4];
        let bytes = viewport.width as usize * viewport.height as usize * size_of::<[u64; 2]>();
        let limits = &device.limits;
        let most = (limits.max_storage_buffer_range as usize).min(8 * limits.max_texel_buffer_elements as usize);
        (is_plain && bytes <= most).then_some(bytes)
    }

    pub fn new(device: &Arc<Device>, bytes: usize) -> Result<Arc<Self>> {
        let usage = vk::BufferUsageFlags::TRANSFER_DST | vk::BufferUsageFlags::UNIFORM_TEXEL_BUFFER;
        let buffer = Buffer::storage(device, "splats", bytes, usage)?;
        let texels = buffer.create_view("splats", vk::Format::R32G32_UINT, 0, vk::WHOLE_SIZE)?;
        Ok(Arc::new(Self { texels, buffer }))
    }
}
