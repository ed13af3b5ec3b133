//! The Vulkan instance, and the validation layer's messages.

use std::ffi::{CStr, c_char, c_void};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use anyhow::{Context, Result, anyhow, ensure};
use ash::{ext, khr, vk};

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

const GET_A_DRIVER: &str =
    "install your GPU's Vulkan driver, or the software one (mesa-vulkan-drivers on Debian and Ubuntu)";

/// Enabled where offered. RenderDoc hides Wayland's, so the window system is chosen afterwards.
const SURFACE_EXTENSIONS: [&CStr; 6] = [
    khr::surface::NAME,
    khr::wayland_surface::NAME,
    khr::xlib_surface::NAME,
    khr::xcb_surface::NAME,
    khr::win32_surface::NAME,
    ext::metal_surface::NAME,
];

/// A global, because leaks are reported while the instance itself is being destroyed.
static VALIDATION_ERRORS: AtomicU32 = AtomicU32::new(0);

/// How many validation errors and leaks there have been so far.
pub fn validation_errors() -> u32 {
    VALIDATION_ERRORS.load(Ordering::Relaxed)
}

pub(super) fn report_error(message: &str) {
    VALIDATION_ERRORS.fetch_add(1, Ordering::Relaxed);
    log::error!("{message}");
}

pub struct Instance {
    pub entry: ash::Entry,
    pub raw: ash::Instance,
    extensions: Vec<&'static CStr>,
    messenger: vk::DebugUtilsMessengerEXT,
}

impl Instance {
    pub fn new(validate: bool, for_window: bool) -> Result<Arc<Self>> {
        let entry = load_vulkan().map_err(|error| {
            anyhow!("no Vulkan loader was found ({error}); install it (libvulkan1 on Debian and Ubuntu), then {GET_A_DRIVER}")
        })?;
        // SAFETY: these two only read what the loader offers.
        let (layers, offered) = unsafe {
            (entry.enumerate_instance_layer_properties()?, entry.enumerate_instance_extension_properties(None)?)
        };
        ensure!(
            !validate || layers.iter().any(|layer| layer.layer_name_as_c_str() == Ok(VALIDATION_LAYER)),
            "--validate needs the validation layer; install vulkan-validationlayers or the Vulkan SDK"
        );

        // Names and labels need debug_utils in every build. MoltenVK is listed only on request.
        let mut extensions = vec![ext::debug_utils::NAME, khr::portability_enumeration::NAME];
        extensions.extend(SURFACE_EXTENSIONS.iter().filter(|_| for_window));
        extensions.retain(|&name| offered.iter().any(|offer| offer.extension_name_as_c_str() == Ok(name)));
        extensions.extend(validate.then_some(ext::validation_features::NAME));
        let extension_names: Vec<*const c_char> = extensions.iter().map(|name| name.as_ptr()).collect();

        // 1.2 and not 1.3, because under RenderDoc a 1.3 device can report 1.2.
        let application =
            vk::ApplicationInfo::default().application_name(c"homing-beams").api_version(vk::API_VERSION_1_2);
        let mut info =
            vk::InstanceCreateInfo::default().application_info(&application).enabled_extension_names(&extension_names);
        if extensions.contains(&khr::portability_enumeration::NAME) {
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }
        let layer_names = [VALIDATION_LAYER.as_ptr()];
        let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
        let mut features = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
        let mut during_creation = messenger_info();
        if validate {
            info = info.enabled_layer_names(&layer_names).push_next(&mut features).push_next(&mut during_creation);
        }
        // SAFETY: `info` points only at locals that outlive the call.
        let raw = unsafe { entry.create_instance(&info, None) }
            .with_context(|| format!("Vulkan did not start; {GET_A_DRIVER}"))?;

        let mut instance = Self { entry, raw, extensions, messenger: vk::DebugUtilsMessengerEXT::null() };
        if validate {
            // SAFETY: the layer brings debug_utils, and `drop` destroys the messenger.
            instance.messenger =
                unsafe { instance.debug_utils().create_debug_utils_messenger(&messenger_info(), None) }?;
        }
        Ok(Arc::new(instance))
    }

    pub fn has_extension(&self, name: &CStr) -> bool {
        self.extensions.contains(&name)
    }

    pub fn is_validating(&self) -> bool {
        self.messenger != vk::DebugUtilsMessengerEXT::null()
    }

    pub fn physical_devices(&self) -> Result<Vec<vk::PhysicalDevice>> {
        // SAFETY: the instance is alive.
        let devices = unsafe { self.raw.enumerate_physical_devices() }.unwrap_or_default();
        ensure!(!devices.is_empty(), "Vulkan found no GPU; {GET_A_DRIVER}");
        Ok(devices)
    }

    fn debug_utils(&self) -> ext::debug_utils::Instance {
        ext::debug_utils::Instance::new(&self.entry, &self.raw)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        if self.messenger != vk::DebugUtilsMessengerEXT::null() {
            // SAFETY: it was made from this instance, and nothing else holds it.
            unsafe { self.debug_utils().destroy_debug_utils_messenger(self.messenger, None) };
        }
        // SAFETY: devices and surfaces hold an `Arc` of this instance, so they are all gone.
        unsafe { self.raw.destroy_instance(None) };
    }
}

/// macOS no longer looks for a library where the Vulkan SDK or Homebrew puts it.
fn load_vulkan() -> Result<ash::Entry, ash::LoadingError> {
    let mac_paths = ["/usr/local/lib/libvulkan.dylib", "/opt/homebrew/lib/libvulkan.dylib"];
    // SAFETY: each of these is the Vulkan loader, which stays loaded for as long as the entry does.
    unsafe {
        ash::Entry::load()
            .or_else(|error| mac_paths.iter().find_map(|path| ash::Entry::load_from(path).ok()).ok_or(error))
    }
}

fn messenger_info() -> vk::DebugUtilsMessengerCreateInfoEXT<'static> {
    use vk::DebugUtilsMessageSeverityFlagsEXT as Severity;
    vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(Severity::ERROR | Severity::WARNING)
        .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
        .pfn_user_callback(Some(on_message))
}

unsafe extern "system" fn on_message(
    severity: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    _: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: Vulkan keeps `data` and its strings valid for the length of the call.
    let message = unsafe { (*data).message_as_c_str() }.unwrap_or_default().to_string_lossy();
    if severity.contains(vk::DebugUtilsMessageSeverityFlagsEXT::ERROR) {
        report_error(&message);
    } else {
        log::warn!("{message}");
    }
    vk::FALSE
}
