//! A device under validation, and an allocator of our own.

use std::ffi::{CStr, OsString, c_void};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicI64, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ash::{ext, khr, vk};
use homing_beams::{Allocation, Allocator, Beams, Config, MemoryLocation, MemoryRequest, Requirements};

use super::two_queues::{self, Hold};

/// The layer serves one device at a time, and is chosen through the environment.
static TURN: Mutex<()> = Mutex::new(());
/// What all earlier devices have left in their pipeline caches.
static PIPELINES: Mutex<Vec<u8>> = Mutex::new(Vec::new());
static VALIDATION_ERRORS: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// Runs a test on one queue, and then on two with each of them as late as the waits allow.
pub fn on_one_queue_and_two(mut test: impl FnMut(&Gpu)) {
    for hold in [None, Some(Hold::Compute), Some(Hold::Graphics)] {
        println!("second queue, and which is held back: {hold:?}");
        test(&Gpu::new(hold, None));
    }
}

pub struct Gpu {
    pub instance: ash::Instance,
    pub physical: vk::PhysicalDevice,
    pub device: ash::Device,
    /// The compute queue's, and the graphics queue's.
    pub families: [u32; 2],
    pub memory: Memory,
    pub synchronization2: khr::synchronization2::Device,
    pub rendering: khr::dynamic_rendering::Device,
    cache: vk::PipelineCache,
    messenger: vk::DebugUtilsMessengerEXT,
    entry: ash::Entry,
    _turn: MutexGuard<'static, ()>,
}

impl Gpu {
    /// For a test that submits nothing, or whose subject is not the queues.
    pub fn with_one_queue() -> Self {
        Self::new(None, None)
    }

    /// On two queues, with one more of the layer's variables.
    pub fn under_layer(name: &'static str, value: &str) -> Self {
        Self::new(Some(Hold::Compute), Some((name, value.into())))
    }

    fn new(hold: Option<Hold>, variable: Option<(&'static str, OsString)>) -> Self {
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let variables = Vec::from_iter(hold.into_iter().flat_map(two_queues::environment).chain(variable));
        let before: Vec<_> = variables.iter().map(|&(name, _)| (name, std::env::var_os(name))).collect();
        // SAFETY: every other test is waiting for its turn, and the driver's threads went with the last
        // device. Each handle is used with the one that it came from.
        unsafe {
            variables.iter().for_each(|(name, value)| std::env::set_var(name, value));
            let entry = ash::Entry::load().unwrap();
            let (instance, messenger) = create_instance(&entry);
            let physical = instance.enumerate_physical_devices().unwrap()[0];
            let offered = instance.get_physical_device_queue_family_properties(physical);
            let families = [u32::from(hold.is_some()), 0];
            assert!(offered.len() > families[0] as usize, "the two-queues layer is missing");

            let queue =
                |family| vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0]);
            let queues: Vec<_> = (0..=families[0]).map(queue).collect();
            let create =
                |info: vk::DeviceCreateInfo| instance.create_device(physical, &info.queue_create_infos(&queues), None);
            let device = Requirements::new(&instance, physical).unwrap().with_device_info(create).unwrap();
            for (name, value) in before {
                value.map_or_else(|| std::env::remove_var(name), |value| std::env::set_var(name, value));
            }
            let types = instance.get_physical_device_memory_properties(physical);
            let pool = Pool { device: device.clone(), types, bytes: 0.into(), allowed: i64::MAX.into() };
            let cached = PIPELINES.lock().unwrap();
            Self {
                cache: device
                    .create_pipeline_cache(&vk::PipelineCacheCreateInfo::default().initial_data(&cached), None)
                    .unwrap(),
                memory: Memory(Arc::new(pool)),
                synchronization2: khr::synchronization2::Device::new(&instance, &device),
                rendering: khr::dynamic_rendering::Device::new(&instance, &device),
                instance,
                physical,
                device,
                families,
                messenger,
                entry,
                _turn: turn,
            }
        }
    }

    /// The library gets a device that cannot submit or wait: ash panics if it tries.
    pub fn beams(&self, config: Config) -> homing_beams::Result<Beams> {
        let load = |name: &CStr| {
            let is_forbidden = ["Queue", "Wait"].iter().any(|word| name.to_string_lossy().contains(word));
            // SAFETY: the device is alive.
            let function = unsafe { self.instance.get_device_proc_addr(self.device.handle(), name.as_ptr()) };
            function.filter(|_| !is_forbidden).map_or(std::ptr::null(), |it| it as *const c_void)
        };
        // SAFETY: the device has the requirements, and each test waits for the GPU before it drops anything.
        unsafe {
            let device = ash::Device::load_with(load, self.device.handle());
            Beams::new(
                &self.instance,
                self.physical,
                &device,
                &self.families,
                self.memory.clone(),
                &config.debug_names(true).pipeline_cache(self.cache),
            )
        }
    }

    /// A buffer that the CPU can read and write. The caller destroys it.
    pub fn mapped_buffer(&self, bytes: u64, usage: vk::BufferUsageFlags) -> (vk::Buffer, Box<dyn Allocation>) {
        let info = vk::BufferCreateInfo::default().size(bytes).usage(usage);
        // SAFETY: `info` is complete, and the memory meets the buffer's requirements.
        unsafe {
            let buffer = self.device.create_buffer(&info, None).unwrap();
            let request = MemoryRequest::default().requirements(self.device.get_buffer_memory_requirements(buffer));
            let memory = self.memory.allocate(&request.location(MemoryLocation::Readback)).unwrap();
            self.device.bind_buffer_memory(buffer, memory.memory(), 0).unwrap();
            (buffer, memory)
        }
    }

    pub fn wait_idle(&self) {
        // SAFETY: only this thread uses the queues.
        unsafe { self.device.device_wait_idle() }.unwrap();
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        // SAFETY: all that was made on the device is gone, or else validation says so.
        unsafe {
            *PIPELINES.lock().unwrap() = self.device.get_pipeline_cache_data(self.cache).unwrap();
            self.device.destroy_pipeline_cache(self.cache, None);
            self.device.destroy_device(None);
            ext::debug_utils::Instance::new(&self.entry, &self.instance)
                .destroy_debug_utils_messenger(self.messenger, None);
            self.instance.destroy_instance(None);
        }
        let errors = std::mem::take(&mut *VALIDATION_ERRORS.lock().unwrap());
        assert!(errors.is_empty() || std::thread::panicking(), "{}", errors[..errors.len().min(3)].join("\n"));
    }
}

unsafe fn create_instance(entry: &ash::Entry) -> (ash::Instance, vk::DebugUtilsMessengerEXT) {
    unsafe extern "system" fn note(
        _: vk::DebugUtilsMessageSeverityFlagsEXT,
        _: vk::DebugUtilsMessageTypeFlagsEXT,
        data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
        _: *mut c_void,
    ) -> vk::Bool32 {
        // SAFETY: Vulkan keeps `data` valid for the length of the call.
        let message = unsafe { (*data).message_as_c_str() }.unwrap_or_default();
        VALIDATION_ERRORS.lock().unwrap().push(message.to_string_lossy().into_owned());
        vk::FALSE
    }
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
    let layers = [c"VK_LAYER_KHRONOS_validation".as_ptr()];
    let extensions = [ext::debug_utils::NAME.as_ptr(), ext::validation_features::NAME.as_ptr()];
    let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
    let mut features = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
    let info = vk::InstanceCreateInfo::default().application_info(&application).enabled_layer_names(&layers);
    let messenger = vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(vk::DebugUtilsMessageSeverityFlagsEXT::ERROR)
        .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
        .pfn_user_callback(Some(note));
    // SAFETY: each info points only at locals.
    unsafe {
        let instance =
            entry.create_instance(&info.enabled_extension_names(&extensions).push_next(&mut features), None).unwrap();
        let messenger =
            ext::debug_utils::Instance::new(entry, &instance).create_debug_utils_messenger(&messenger, None);
        (instance, messenger.unwrap())
    }
}

/// One `vkAllocateMemory` for each request.
#[derive(Clone)]
pub struct Memory(Arc<Pool>);

struct Pool {
    device: ash::Device,
    types: vk::PhysicalDeviceMemoryProperties,
    bytes: AtomicU64,
    allowed: AtomicI64,
}

impl Memory {
    pub fn bytes_in_use(&self) -> u64 {
        self.0.bytes.load(Relaxed)
    }

    /// It runs out after this many more allocations.
    pub fn allow(&self, allocations: i64) {
        self.0.allowed.store(allocations, Relaxed);
    }
}

// SAFETY: each allocation is a block of its own, of a type that the requirements allow.
unsafe impl Allocator for Memory {
    fn allocate(&self, request: &MemoryRequest) -> Result<Box<dyn Allocation>, vk::Result> {
        use vk::MemoryPropertyFlags as Flags;
        let Pool { device, types, bytes, allowed } = &*self.0;
        if allowed.fetch_sub(1, Relaxed) <= 0 {
            return Err(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY);
        }
        let needs = request.requirements;
        let is_mapped = request.location != MemoryLocation::Device;
        let flags = if is_mapped { Flags::HOST_VISIBLE | Flags::HOST_COHERENT } else { Flags::DEVICE_LOCAL };
        let fits = |&index: &u32| {
            needs.memory_type_bits >> index & 1 == 1
                && types.memory_types[index as usize].property_flags.contains(flags)
        };
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size);
        // SAFETY: the type exists, and is mapped only if it is host-visible.
        unsafe {
            let memory = device.allocate_memory(&info.memory_type_index((0..32).find(fits).unwrap()), None)?;
            let mapped =
                if is_mapped { device.map_memory(memory, 0, needs.size, Default::default())? as usize } else { 0 };
            // An engine's memory has been used before, so nothing may count on zeros.
            if is_mapped {
                std::ptr::write_bytes(mapped as *mut u8, 0xcd, needs.size as usize);
            }
            bytes.fetch_add(needs.size, Relaxed);
            Ok(Box::new(Block { pool: self.0.clone(), memory, size: needs.size, mapped }))
        }
    }
}

struct Block {
    pool: Arc<Pool>,
    memory: vk::DeviceMemory,
    size: u64,
    mapped: usize,
}

impl Allocation for Block {
    fn memory(&self) -> vk::DeviceMemory {
        self.memory
    }

    fn offset(&self) -> u64 {
        0
    }

    fn mapped(&self) -> Option<NonNull<u8>> {
        NonNull::new(self.mapped as *mut u8)
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        self.pool.bytes.fetch_sub(self.size, Relaxed);
        // SAFETY: what was bound to it is no longer used.
        unsafe { self.pool.device.free_memory(self.memory, None) };
    }
}
