//! What the library needs of a device.

use std::ffi::CStr;

use ash::{khr, vk};

use crate::gpu::failed;
use crate::{Error, Result};

/// What one shader stage must be able to bind. Vulkan 1.2 promises only 4, but desktop GPUs have 31 or more.
const STORAGE_BUFFERS: u32 = 17;

/// The extensions and features to enable on one physical device.
///
/// Add your own to the fields and call [`Self::with_device_info`], or copy the fields into structs
/// that you already have. Enable all of it, even the extensions that Vulkan 1.3 has made core. If you
/// chain `VkPhysicalDeviceVulkan13Features`, set the last two features there instead.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Requirements {
    /// Device extensions.
    pub extensions: Vec<&'static CStr>,
    /// The features of Vulkan 1.0.
    pub features: vk::PhysicalDeviceFeatures,
    /// The features of Vulkan 1.1.
    pub vulkan11: vk::PhysicalDeviceVulkan11Features<'static>,
    /// The features of Vulkan 1.2.
    pub vulkan12: vk::PhysicalDeviceVulkan12Features<'static>,
    /// The feature of `VK_KHR_dynamic_rendering`.
    pub dynamic_rendering: vk::PhysicalDeviceDynamicRenderingFeatures<'static>,
    /// The feature of `VK_KHR_synchronization2`.
    pub synchronization2: vk::PhysicalDeviceSynchronization2Features<'static>,
}

impl Requirements {
    /// Fails with [`Error::Unsupported`] if the library cannot run on this device.
    ///
    /// # Safety
    /// `physical_device` came from `instance`, which was made for Vulkan 1.2 or later.
    pub unsafe fn new(instance: &ash::Instance, physical_device: vk::PhysicalDevice) -> Result<Self> {
        let lacks = |what: &str| Err(Error::Unsupported(format!("the GPU lacks {what}")));
        // SAFETY: the caller vouches for the handles, and these only read.
        let (properties, offered) = unsafe {
            (
                instance.get_physical_device_properties(physical_device),
                instance.enumerate_device_extension_properties(physical_device),
            )
        };
        if properties.api_version < vk::API_VERSION_1_2 {
            return lacks("Vulkan 1.2");
        }

        let offered = offered.map_err(failed("list", "the GPU's extensions"))?;
        let is_offered = |name: &CStr| offered.iter().any(|it| it.extension_name_as_c_str() == Ok(name));
        let mut extensions = vec![khr::dynamic_rendering::NAME, khr::synchronization2::NAME];
        if let Some(name) = extensions.iter().find(|name| !is_offered(name)) {
            return lacks(&name.to_string_lossy());
        }
        // Vulkan demands this of any program on a device that offers it, as MoltenVK does.
        extensions.extend(Some(khr::portability_subset::NAME).filter(|name| is_offered(name)));

        let mut newer = vk::PhysicalDeviceVulkan12Features::default();
        let mut all = vk::PhysicalDeviceFeatures2::default().push_next(&mut newer);
        // SAFETY: the chained structure is core in 1.2.
        unsafe { instance.get_physical_device_features2(physical_device, &mut all) };
        let older = all.features;
        let needed = [
            (older.draw_indirect_first_instance == vk::TRUE, "drawIndirectFirstInstance"),
            (newer.scalar_block_layout == vk::TRUE, "scalarBlockLayout"),
            (properties.limits.max_per_stage_descriptor_storage_buffers >= STORAGE_BUFFERS, "enough storage buffers"),
        ];
        if let Some((_, name)) = needed.iter().find(|(has, _)| !has) {
            return lacks(name);
        }

        Ok(Self {
            extensions,
            features: vk::PhysicalDeviceFeatures::default().draw_indirect_first_instance(true),
            vulkan11: vk::PhysicalDeviceVulkan11Features::default().multiview(true),
            vulkan12: vk::PhysicalDeviceVulkan12Features::default().scalar_block_layout(true),
            dynamic_rendering: vk::PhysicalDeviceDynamicRenderingFeatures::default().dynamic_rendering(true),
            synchronization2: vk::PhysicalDeviceSynchronization2Features::default().synchronization2(true),
        })
    }

    /// Calls `create` with a `VkDeviceCreateInfo` that enables all of this. Add your queues to it, and
    /// `push_next` any further structs onto it: a `p_next` in one of these fields is not followed.
    pub fn with_device_info<R>(&self, create: impl FnOnce(vk::DeviceCreateInfo) -> R) -> R {
        let mut all = self.clone();
        // Vulkan forbids naming an extension twice.
        all.extensions.sort_unstable();
        all.extensions.dedup();
        // `push_next` would read through these pointers, which safe code can have set to anything.
        let Self { vulkan11, vulkan12, dynamic_rendering, synchronization2, .. } = &mut all;
        for next in
            [&mut vulkan11.p_next, &mut vulkan12.p_next, &mut dynamic_rendering.p_next, &mut synchronization2.p_next]
        {
            if !std::mem::take(next).is_null() {
                log::warn!("a `p_next` in `Requirements` is ignored; `push_next` that struct onto the device's info");
            }
        }
        let names: Vec<_> = all.extensions.iter().map(|name| name.as_ptr()).collect();
        create(
            vk::DeviceCreateInfo::default()
                .enabled_extension_names(&names)
                .enabled_features(&all.features)
                .push_next(&mut all.vulkan11)
                .push_next(&mut all.vulkan12)
                .push_next(&mut all.dynamic_rendering)
                .push_next(&mut all.synchronization2),
        )
    }
}
