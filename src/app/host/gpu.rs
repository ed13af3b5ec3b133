//! The logical device, its queues and its memory allocator.

use std::ops::Deref;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, anyhow, ensure};
use ash::{ext, khr, vk};
use gpu_allocator::{AllocationSizes, vulkan};
use homing_beams::gpu::{Device, lock};
use homing_beams::{Allocation, Allocator, Beams, Config, Instances, MemoryRequest, Requirements};

use super::adapter::Adapter;
use super::instance::{Instance, report_error};
use super::pipeline_cache::PipelineCache;
use super::queues::QueueIndex;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Queue {
    pub raw: vk::Queue,
    pub family: u32,
    pub index: u32,
}

pub struct Gpu {
    pub device: Arc<Device>,
    pub memory: Memory,
    pub instance: Arc<Instance>,
    pub adapter: Adapter,
    pub graphics: Queue,
    /// A second queue for the simulation, if the device has one and it was asked for.
    pub compute: Option<Queue>,
    /// With it, spans from different submits and queues lie on one clock.
    pub calibration: Option<ext::calibrated_timestamps::Device>,
}

/// The allocator. Every object on the device holds it, the library's too, so it also keeps the
/// pipeline cache, the device and the instance alive.
#[derive(Clone)]
pub struct Memory(Arc<Owner>);

/// Fields drop in this order.
struct Owner {
    pool: Arc<Mutex<vulkan::Allocator>>,
    debug_utils: Option<ext::debug_utils::Device>,
    _cache: PipelineCache,
    _device: OwnedDevice,
    _instance: Arc<Instance>,
}

struct OwnedDevice(ash::Device);

impl Gpu {
    pub fn new(instance: Arc<Instance>, adapter: Adapter, second_queue: bool) -> Result<Rc<Self>> {
        let (graphics, compute) = adapter.queues.clone().map_err(|reason| anyhow!(reason))?;
        let compute = compute.filter(|_| second_queue);
        let calibrated = can_calibrate(&instance, &adapter);
        let owned = create_device(&instance, &adapter, graphics, compute, calibrated).with_context(|| {
            format!("cannot open {}; pick another with --gpu from `homing-beams devices`", adapter.name)
        })?;

        let (vulkan, raw) = (&instance.raw, owned.0.clone());
        let pool = vulkan::Allocator::new(&vulkan::AllocatorCreateDesc {
            instance: vulkan.clone(),
            device: raw.clone(),
            physical_device: adapter.raw,
            debug_settings: Default::default(),
            // Buffer addresses make a RenderDoc capture harder to replay, and nothing here needs them.
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(64 << 20, 16 << 20),
        })?;
        let cache = PipelineCache::open(&raw, &adapter.properties)?;
        let pipeline_cache = cache.raw;
        let debug_names = instance.has_extension(ext::debug_utils::NAME);
        let memory = Memory(Arc::new(Owner {
            pool: Arc::new(Mutex::new(pool)),
            debug_utils: debug_names.then(|| ext::debug_utils::Device::new(vulkan, &raw)),
            _cache: cache,
            _device: owned,
            _instance: instance.clone(),
        }));

        let families = [graphics.family, compute.unwrap_or(graphics).family];
        let queue = |QueueIndex { family, index }| {
            // SAFETY: the device was created with this queue.
            Queue { raw: unsafe { raw.get_device_queue(family, index) }, family, index }
        };
        let gpu = Self {
            // SAFETY: the handles belong together, and the allocator keeps them alive.
            device: unsafe {
                Device::new(vulkan, adapter.raw, &raw, &families, Box::new(memory.clone()), pipeline_cache, debug_names)
            }?,
            memory,
            graphics: queue(graphics),
            compute: compute.map(queue),
            calibration: calibrated.then(|| ext::calibrated_timestamps::Device::new(vulkan, &raw)),
            instance,
            adapter,
        };
        gpu.name(raw.handle(), "device");
        gpu.name(pipeline_cache, "pipeline cache");
        gpu.name(gpu.graphics.raw, "graphics queue");
        if let Some(compute) = gpu.compute {
            gpu.name(compute.raw, "compute queue");
        }
        Ok(Rc::new(gpu))
    }

    /// Whoever submits their work must wait for it before dropping them.
    pub fn create_beams(&self, config: Config) -> Result<Beams> {
        let (wanted, most) = (config.capacity, self.most_beams());
        ensure!(
            wanted <= most,
            "{} has room for {most} beams, not {wanted}; lower the scene's `capacity`, or set one",
            self.adapter.name
        );
        let (config, memory) =
            (config.debug_names(self.debug_utils.is_some()).pipeline_cache(self.pipeline_cache), self.memory.clone());
        // SAFETY: the device has all the requirements, and the allocator keeps it alive.
        Ok(unsafe { Beams::new(&self.instance.raw, self.adapter.raw, self, &self.families, memory, &config) }?)
    }

    /// The most that it can bind. Memory may run out first.
    pub fn most_beams(&self) -> u32 {
        self.limits.max_storage_buffer_range / Instances::BINDING.stride
    }

    /// For resizing, reloading and shutting down; never for a steady frame. If the device is lost
    /// nothing is running either, and the next submit reports it.
    pub fn wait_idle(&self) {
        // SAFETY: only this thread uses the queues.
        let _ = unsafe { self.device.device_wait_idle() };
    }

    /// The bytes that buffers and images occupy.
    pub fn memory_in_use(&self) -> u64 {
        lock(self.memory.pool()).generate_report().total_allocated_bytes
    }
}

impl Deref for Gpu {
    type Target = Arc<Device>;

    fn deref(&self) -> &Arc<Device> {
        &self.device
    }
}

impl Memory {
    pub fn pool(&self) -> &Arc<Mutex<vulkan::Allocator>> {
        &self.0.pool
    }
}

// SAFETY: it forwards to gpu-allocator, whose allocations meet their requests and do not overlap.
unsafe impl Allocator for Memory {
    fn allocate(&self, request: &MemoryRequest) -> Result<Box<dyn Allocation>, vk::Result> {
        let allocation = self.pool().allocate(request)?;
        if let Some(debug_utils) = &self.0.debug_utils {
            let info = vk::DebugUtilsObjectNameInfoEXT::default().object_handle(allocation.memory());
            // SAFETY: the memory is alive. A name that fails to stick does no harm.
            let _ = unsafe { debug_utils.set_debug_utils_object_name(&info.object_name(c"memory block")) };
        }
        Ok(allocation)
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        for leak in lock(&self.pool).generate_report().allocations {
            report_error(&format!("the memory of {:?} was never freed", leak.name));
        }
    }
}

impl Drop for OwnedDevice {
    fn drop(&mut self) {
        // SAFETY: every object holds the `Memory` that owns this, so they are all gone.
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
    graphics: QueueIndex,
    compute: Option<QueueIndex>,
    calibrated: bool,
) -> Result<OwnedDevice> {
    let priorities = [1.0; 2];
    let request = |family: u32, count: usize| {
        vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&priorities[..count])
    };
    let queues = match compute {
        None => vec![request(graphics.family, 1)],
        Some(compute) if compute.family == graphics.family => vec![request(graphics.family, 2)],
        Some(compute) => vec![request(graphics.family, 1), request(compute.family, 1)],
    };

    // The library's needs, and then our own.
    // SAFETY: the device came from this instance, which is of Vulkan 1.2.
    let mut needs = unsafe { Requirements::new(&instance.raw, adapter.raw) }?;
    let has_windows = instance.has_extension(khr::surface::NAME) && adapter.has_extension(khr::swapchain::NAME);
    needs.extensions.extend(has_windows.then_some(khr::swapchain::NAME));
    needs.extensions.extend(calibrated.then_some(ext::calibrated_timestamps::NAME));
    // A shader from `--shaders` may carry debug information for RenderDoc. Vulkan 1.2 allows that only with this.
    needs.extensions.extend(Some(khr::shader_non_semantic_info::NAME).filter(|name| adapter.has_extension(name)));
    needs.features.pipeline_statistics_query = adapter.features.pipeline_statistics_query;
    needs.vulkan12.timeline_semaphore = vk::TRUE;

    // SAFETY: the adapter was checked for all that is asked of it here.
    let create = |info: vk::DeviceCreateInfo| unsafe {
        instance.raw.create_device(adapter.raw, &info.queue_create_infos(&queues), None)
    };
    Ok(OwnedDevice(needs.with_device_info(create)?))
}
