//! A device that someone else owns, and what is needed to make objects on it.

use std::ffi::CString;
use std::ops::Deref;
use std::sync::Arc;

use ash::{ext, khr, vk};

use super::allocator::Allocator;
use crate::{Error, Result};

pub struct Device {
    raw: ash::Device,
    pub instance: ash::Instance,
    pub physical: vk::PhysicalDevice,
    pub limits: vk::PhysicalDeviceLimits,
    /// The distinct families of the queues that use our buffers.
    pub families: Vec<u32>,
    /// How to read timestamps. Absent if one of the families has none.
    pub ticks: Option<Ticks>,
    pub allocator: Box<dyn Allocator>,
    /// The host's pipeline cache, or null.
    pub pipeline_cache: vk::PipelineCache,
    pub synchronization2: khr::synchronization2::Device,
    pub dynamic_rendering: khr::dynamic_rendering::Device,
    pub debug_utils: Option<ext::debug_utils::Device>,
}

impl Device {
    /// # Safety
    /// The handles belong together, and outlive the result. With `debug_names`, the instance
    /// has `VK_EXT_debug_utils` enabled.
    pub unsafe fn new(
        instance: &ash::Instance,
        physical: vk::PhysicalDevice,
        raw: &ash::Device,
        families: &[u32],
        allocator: Box<dyn Allocator>,
        pipeline_cache: vk::PipelineCache,
        debug_names: bool,
    ) -> Result<Arc<Self>> {
        // SAFETY: the caller vouches for the handles, and these only read.
        let (limits, offered, barrier) = unsafe {
            (
                instance.get_physical_device_properties(physical).limits,
                instance.get_physical_device_queue_family_properties(physical),
                instance.get_device_proc_addr(raw.handle(), c"vkCmdPipelineBarrier2KHR".as_ptr()),
            )
        };
        // ash would panic at the first call of a function that is missing.
        if barrier.is_none() {
            let reason = "the device was made without VK_KHR_synchronization2; enable all that `Requirements` lists";
            return Err(Error::Unsupported(reason.to_owned()));
        }

        let mut families = families.to_vec();
        families.sort_unstable();
        families.dedup();
        // `None` is less than any `Some`, so one unknown family makes the least `None`.
        let bits = families.iter().map(|&family| Some(offered.get(family as usize)?.timestamp_valid_bits));
        let valid_bits = bits.min().flatten().ok_or_else(|| Error::Invalid {
            name: "queue_families",
            wanted: format!("one or more of this device's {} queue families", offered.len()),
        })?;
        Ok(Arc::new(Self {
            raw: raw.clone(),
            instance: instance.clone(),
            physical,
            limits,
            families,
            ticks: (valid_bits > 0).then_some(Ticks { valid_bits, nanoseconds: limits.timestamp_period.into() }),
            allocator,
            pipeline_cache,
            synchronization2: khr::synchronization2::Device::new(instance, raw),
            dynamic_rendering: khr::dynamic_rendering::Device::new(instance, raw),
            debug_utils: debug_names.then(|| ext::debug_utils::Device::new(instance, raw)),
        }))
    }

    /// Gives an object the name that RenderDoc and validation messages show.
    pub fn name(&self, handle: impl vk::Handle, name: &str) {
        let (Some(debug_utils), Ok(name)) = (&self.debug_utils, CString::new(name)) else { return };
        let info = vk::DebugUtilsObjectNameInfoEXT::default().object_handle(handle).object_name(&name);
        // SAFETY: the handle is a live object of this device. A name that fails to stick does no harm.
        let _ = unsafe { debug_utils.set_debug_utils_object_name(&info) };
    }

    /// Float32 where the GPU can blend it, which is optional, and else half floats.
    pub fn finest_color_format(&self) -> vk::Format {
        let blends = self
            .format_features(vk::Format::R32G32B32A32_SFLOAT)
            .contains(vk::FormatFeatureFlags::COLOR_ATTACHMENT_BLEND);
        if blends { vk::Format::R32G32B32A32_SFLOAT } else { vk::Format::R16G16B16A16_SFLOAT }
    }

    pub fn format_features(&self, format: vk::Format) -> vk::FormatFeatureFlags {
        // SAFETY: it only reads.
        unsafe { self.instance.get_physical_device_format_properties(self.physical, format) }.optimal_tiling_features
    }
}

impl Deref for Device {
    type Target = ash::Device;

    fn deref(&self) -> &ash::Device {
        &self.raw
    }
}

/// How to read a device's timestamps.
#[derive(Clone, Copy)]
pub struct Ticks {
    pub valid_bits: u32,
    pub nanoseconds: f64,
}

impl Ticks {
    /// The milliseconds from one timestamp to another, which may lie either side of a wrap. The
    /// answer is the nearer way round, so it is right within half a wrap in both directions.
    pub fn between(self, from: u64, to: u64) -> f64 {
        let unused = 64 - self.valid_bits;
        ((to.wrapping_sub(from) << unused) as i64 >> unused) as f64 * self.nanoseconds / 1e6
    }
}

/// For `map_err`: says what was being done when Vulkan refused.
pub fn failed(verb: &str, name: &str) -> impl FnOnce(vk::Result) -> Error {
    move |result| Error::Vulkan { action: format!("{verb} {name}"), result }
}

#[cfg(test)]
mod tests {
    use super::Ticks;

    #[test]
    fn a_span_across_a_wrap_keeps_its_length() {
        let intel = Ticks { valid_bits: 36, nanoseconds: 50.0 };
        assert_eq!(intel.between((1 << 36) - 5_000, 15_000), 1.0);
        assert_eq!(Ticks { valid_bits: 64, nanoseconds: 1.0 }.between(u64::MAX, 1_999_999), 2.0);
    }

    #[test]
    fn invalid_high_bits_are_ignored() {
        let intel = Ticks { valid_bits: 36, nanoseconds: 50.0 };
        assert_eq!(intel.between(0xabc << 36, 0x123 << 36 | 40_000), 2.0);
    }

    #[test]
    fn a_timestamp_before_the_calibration_is_negative() {
        let intel = Ticks { valid_bits: 36, nanoseconds: 50.0 };
        assert_eq!(intel.between(15_000, (1 << 36) - 5_000), -1.0);
    }
}
