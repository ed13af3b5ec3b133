//! A named Vulkan object that is destroyed when it is dropped.

use std::ops::Deref;
use std::sync::Arc;

use ash::prelude::VkResult;
use ash::vk;

use super::{Device, failed};
use crate::Result;

pub struct Owned<T: Destroy> {
    handle: T,
    pub device: Arc<Device>,
}

impl<T: Destroy> Owned<T> {
    /// Takes the result of a `vkCreate…` call.
    pub fn new(device: &Arc<Device>, name: &str, created: VkResult<T>) -> Result<Self> {
        let handle = created.map_err(failed("create", name))?;
        device.name(handle, name);
        Ok(Self { handle, device: device.clone() })
    }
}

impl<T: Destroy> Deref for Owned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.handle
    }
}

impl<T: Destroy> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: this is the only owner, and whoever submitted work has waited for it.
        unsafe { self.handle.destroy(&self.device) };
    }
}

pub trait Destroy: vk::Handle + Copy {
    /// # Safety
    /// The object belongs to `device`, and neither the GPU nor the program will use it again.
    unsafe fn destroy(self, device: &Device);
}

macro_rules! destroyed_by {
    ($($handle:ident => $function:ident,)*) => {$(
        impl Destroy for vk::$handle {
            unsafe fn destroy(self, device: &Device) {
                // SAFETY: the caller promises what Vulkan asks for.
                unsafe { device.$function(self, None) }
            }
        }
    )*};
}

destroyed_by! {
    Buffer => destroy_buffer,
    CommandPool => destroy_command_pool,
    DescriptorPool => destroy_descriptor_pool,
    DescriptorSetLayout => destroy_descriptor_set_layout,
    Image => destroy_image,
    ImageView => destroy_image_view,
    Pipeline => destroy_pipeline,
    PipelineLayout => destroy_pipeline_layout,
    QueryPool => destroy_query_pool,
    Sampler => destroy_sampler,
    Semaphore => destroy_semaphore,
    ShaderModule => destroy_shader_module,
}

impl Destroy for vk::SwapchainKHR {
    unsafe fn destroy(self, device: &Device) {
        // SAFETY: the caller promises what Vulkan asks for.
        unsafe { ash::khr::swapchain::Device::new(&device.instance, device).destroy_swapchain(self, None) }
    }
}
