//! The logical device, its queues and its memory allocator.

use std::ffi::{CString, c_char};
use std::ops::Deref;
use std::rc::Rc;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, anyhow};
use ash::{ext, khr, vk};
use gpu_allocator::AllocationSizes;
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};

use super::adapter::{Adapter, REQUIRED_EXTENSIONS};
use super::instance::{Instance, report_error};
use super::queues::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Queue {
    pub raw: vk::Queue,
    pub family: u32,
    pub index: u32,
}

pub struct Gpu {
    // Fields drop in this order: the memory, then the device, then the instance.
    pub allocator: Arc<Mutex<Allocator>>,
    pub device: Device,
    pub instance: Rc<Instance>,
    pub adapter: Adapter,
    pub graphics: Queue,
    /// A second queue for the simulation, if the device has one and it was asked for.
    pub compute: Option<Queue>,
    pub(super) synchronization2: khr::synchronization2::Device,
    pub(super) dynamic_rendering: khr::dynamic_rendering::Device,
    pub(super) debug_utils: Option<ext::debug_utils::Device>,
    pub(super) calibration: Option<ext::calibrated_timestamps::Device>,
}

pub struct Device(ash::Device);

impl Gpu {
    pub fn new(instance: Rc<Instance>, adapter: Adapter, second_queue: bool) -> Result<Rc<Self>> {
        let (graphics, compute) = adapter.queues.clone().map_err(|reason| anyhow!(reason))?;
        let compute = compute.filter(|_| second_queue);
        let calibrated = can_calibrate(&instance, &adapter);
        let device = create_device(&instance, &adapter, graphics, compute, calibrated).with_context(|| {
            format!("cannot open {}; pick another with --gpu from `homing-beams devices`", adapter.name)
        })?;

        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.raw.clone(),
            device: device.0.clone(),
            physical_device: adapter.raw,
            debug_settings: Default::default(),
            // Buffer addresses make a RenderDoc capture harder to replay, and nothing here needs them.
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(64 << 20, 16 << 20),
        })?;
        let queue = |Place { family, index }| {
            // SAFETY: the device was created with this queue.
            Queue { raw: unsafe { device.get_device_queue(family, index) }, family, index }
        };
        let vulkan = &instance.raw;
        let gpu = Self {
            allocator: Arc::new(Mutex::new(allocator)),
            graphics: queue(graphics),
            compute: compute.map(queue),
            synchronization2: khr::synchronization2::Device::new(vulkan, &device),
            dynamic_rendering: khr::dynamic_rendering::Device::new(vulkan, &device),
            debug_utils: instance
                .has_extension(ext::debug_utils::NAME)
                .then(|| ext::debug_utils::Device::new(vulkan, &device)),
            calibration: calibrated.then(|| ext::calibrated_timestamps::Device::new(vulkan, &device)),
            device,
            instance,
            adapter,
        };
        gpu.name(gpu.graphics.raw, "graphics queue");
        if let Some(compute) = gpu.compute {
            gpu.name(compute.raw, "compute queue");
        }
        Ok(Rc::new(gpu))
    }

    /// Gives an object the name that RenderDoc and validation messages show.
    pub fn name(&self, handle: impl vk::Handle, name: &str) {
        let (Some(debug_utils), Ok(name)) = (&self.debug_utils, CString::new(name)) else { return };
        let info = vk::DebugUtilsObjectNameInfoEXT::default().object_handle(handle).object_name(&name);
        // SAFETY: the handle is a live object of this device. A name that fails to stick does no harm.
        let _ = unsafe { debug_utils.set_debug_utils_object_name(&info) };
    }

    /// For resizing, reloading and shutting down; never for a steady frame. If the device is lost
    /// nothing is running either, and the next submit reports it.
    pub fn wait_idle(&self) {
        // SAFETY: only this thread uses the queues.
        let _ = unsafe { self.device.device_wait_idle() };
    }

    pub fn format_features(&self, format: vk::Format) -> vk::FormatFeatureFlags {
        // SAFETY: it only reads.
        unsafe { self.instance.raw.get_physical_device_format_properties(self.adapter.raw, format) }
            .optimal_tiling_features
    }

    /// The bytes that buffers and images occupy.
    pub fn memory_in_use(&self) -> u64 {
        self.lock_allocator().generate_report().total_allocated_bytes
    }

    pub(super) fn lock_allocator(&self) -> MutexGuard<'_, Allocator> {
        self.allocator.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        for leak in self.lock_allocator().generate_report().allocations {
            report_error(&format!("the memory of {:?} was never freed", leak.name));
        }
    }
}

impl Deref for Device {
    type Target = ash::Device;

    fn deref(&self) -> &ash::Device {
        &self.0
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: every object holds an `Rc` of the `Gpu`, so they are all gone.
        unsafe { self.0.destroy_device(None) };
    }
}

fn can_calibrate(instance: &Instance, adapter: &Adapter) -> bool {
    adapter.has_extension(ext::calibrated_timestamps::NAME) && {
        let functions = ext::calibrated_timestamps::Instance::new(&instance.entry, &instance.raw);
        // SAFETY: the device offers the extension, and this only reads.
        let domains = unsafe { functions.get_physical_device_calibrateable_time_domains(adapter.raw) };
        domains.is_ok_and(|domains| domains.contains(&vk::TimeDomainEXT::DEVICE))
    }
}

fn create_device(
    instance: &Instance,
    adapter: &Adapter,
    graphics: Place,
    compute: Option<Place>,
    calibrated: bool,
) -> Result<Device> {
    let priorities = [1.0; 2];
    let request = |family: u32, count: usize| {
        vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&priorities[..count])
    };
    let queues = match compute {
        None => vec![request(graphics.family, 1)],
        Some(compute) if compute.family == graphics.family => vec![request(graphics.family, 2)],
        Some(compute) => vec![request(graphics.family, 1), request(compute.family, 1)],
    };

    let optional = [
        (khr::swapchain::NAME, instance.has_extension(khr::surface::NAME)),
        (khr::portability_subset::NAME, true),
        (ext::calibrated_timestamps::NAME, calibrated),
    ];
    let optional = optional.into_iter().filter(|&(name, wanted)| wanted && adapter.has_extension(name));
    let extensions = REQUIRED_EXTENSIONS.into_iter().chain(optional.map(|(name, _)| name));
    let extensions: Vec<*const c_char> = extensions.map(|name| name.as_ptr()).collect();

    let features = vk::PhysicalDeviceFeatures::default()
        .draw_indirect_first_instance(true)
        .shader_int64(adapter.has_wide_atomics)
        .pipeline_statistics_query(adapter.features.pipeline_statistics_query == vk::TRUE);
    let mut newer = vk::PhysicalDeviceVulkan12Features::default()
        .timeline_semaphore(true)
        .scalar_block_layout(true)
        .shader_buffer_int64_atomics(adapter.has_wide_atomics);
    let mut rendering = vk::PhysicalDeviceDynamicRenderingFeatures::default().dynamic_rendering(true);
    let mut synchronization = vk::PhysicalDeviceSynchronization2Features::default().synchronization2(true);
    let info = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_extension_names(&extensions)
        .enabled_features(&features)
        .push_next(&mut newer)
        .push_next(&mut rendering)
        .push_next(&mut synchronization);
    // SAFETY: the adapter was checked for all that is asked of it here.
    Ok(Device(unsafe { instance.raw.create_device(adapter.raw, &info, None) }?))
}
