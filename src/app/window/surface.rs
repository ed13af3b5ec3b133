//! A window's Vulkan surface, and the choices that its swapchain is made from. The choices are
//! pure, so that they can be tested for window systems that are not here.

use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result};
use ash::{khr, vk};
use winit::raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use winit::window::Window;

use crate::app::host::Instance;
use crate::app::host::post::is_srgb;

pub struct Surface {
    pub raw: vk::SurfaceKHR,
    pub functions: khr::surface::Instance,
    pub window: Rc<Window>,
    _instance: Arc<Instance>,
}

impl Surface {
    pub fn new(instance: &Arc<Instance>, window: Window) -> Result<Self> {
        let (display, handle) = (window.display_handle()?.as_raw(), window.window_handle()?.as_raw());
        for &name in ash_window::enumerate_required_extensions(display)? {
            // SAFETY: these are ash's own static names.
            let name = unsafe { std::ffi::CStr::from_ptr(name) };
            anyhow::ensure!(
                instance.has_extension(name),
                "the Vulkan driver lacks {name:?}, so it cannot draw to this window; use `render` instead"
            );
        }
        // SAFETY: the extensions are enabled, and the surface keeps the window and the instance alive.
        let raw = unsafe { ash_window::create_surface(&instance.entry, &instance.raw, display, handle, None) };
        let functions = khr::surface::Instance::new(&instance.entry, &instance.raw);
        Ok(Self {
            raw: raw.context("cannot draw to the window")?,
            functions,
            window: Rc::new(window),
            _instance: instance.clone(),
        })
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: its swapchain has been dropped.
        unsafe { self.functions.destroy_surface(self.raw, None) };
    }
}

/// `None` while the window has no area, as when it is minimised on Windows.
pub fn choose_extent(capabilities: &vk::SurfaceCapabilitiesKHR, window: vk::Extent2D) -> Option<vk::Extent2D> {
    let (least, most) = (capabilities.min_image_extent, capabilities.max_image_extent);
    // On Wayland the swapchain decides the surface's size.
    let wanted = if capabilities.current_extent.width == u32::MAX { window } else { capabilities.current_extent };
    (wanted.width > 0 && wanted.height > 0).then(|| vk::Extent2D {
        width: wanted.width.min(most.width).max(least.width),
        height: wanted.height.min(most.height).max(least.height),
    })
}

/// Eight-bit UNORM first, since the tone mapper dithers and encodes for it; then sRGB; then any.
pub fn choose_format(offered: &[vk::SurfaceFormatKHR]) -> Option<vk::Format> {
    let in_srgb_space = offered.iter().filter(|it| it.color_space == vk::ColorSpaceKHR::SRGB_NONLINEAR);
    in_srgb_space.map(|it| it.format).min_by_key(|&format| match format {
        vk::Format::B8G8R8A8_UNORM | vk::Format::R8G8B8A8_UNORM => 0,
        _ if is_srgb(format) => 1,
        _ => 2,
    })
}

/// Whether this mode shows each frame for at least one refresh of the display.
pub fn waits_for_display(mode: vk::PresentModeKHR) -> bool {
    matches!(mode, vk::PresentModeKHR::FIFO | vk::PresentModeKHR::FIFO_RELAXED)
}

/// The two modes that do not wait stand in for each other. Every window offers FIFO.
pub fn choose_present_mode(offered: &[vk::PresentModeKHR], wanted: vk::PresentModeKHR) -> vk::PresentModeKHR {
    use vk::PresentModeKHR as Mode;
    let stand_ins = [Mode::MAILBOX, Mode::IMMEDIATE].into_iter().filter(|_| !waits_for_display(wanted));
    [wanted].into_iter().chain(stand_ins).find(|mode| offered.contains(mode)).unwrap_or(Mode::FIFO)
}

/// One more than the least, so that acquiring need not wait for the display. A most of 0 means no limit.
pub fn choose_image_count(capabilities: &vk::SurfaceCapabilitiesKHR) -> u32 {
    let most = if capabilities.max_image_count == 0 { u32::MAX } else { capabilities.max_image_count };
    (capabilities.min_image_count + 1).min(most)
}

#[cfg(test)]
mod tests {
    use super::*;
    use vk::{ColorSpaceKHR as Space, Format};

    fn extent(width: u32, height: u32) -> vk::Extent2D {
        vk::Extent2D { width, height }
    }

    fn windows(size: vk::Extent2D) -> vk::SurfaceCapabilitiesKHR {
        let capabilities = vk::SurfaceCapabilitiesKHR::default().min_image_count(2).max_image_count(2);
        capabilities.current_extent(size).min_image_extent(size).max_image_extent(size)
    }

    fn wayland() -> vk::SurfaceCapabilitiesKHR {
        let capabilities =
            vk::SurfaceCapabilitiesKHR::default().min_image_count(4).current_extent(extent(u32::MAX, u32::MAX));
        capabilities.min_image_extent(extent(1, 1)).max_image_extent(extent(16384, 16384))
    }

    fn format(offered: &[(Format, Space)]) -> Option<Format> {
        choose_format(
            &offered
                .iter()
                .map(|&(format, color_space)| vk::SurfaceFormatKHR { format, color_space })
                .collect::<Vec<_>>(),
        )
    }

    #[test]
    fn windows_dictates_the_extent_and_may_give_none() {
        assert_eq!(choose_extent(&windows(extent(800, 600)), extent(810, 600)), Some(extent(800, 600)));
        assert_eq!(choose_extent(&windows(extent(0, 0)), extent(800, 600)), None);
        assert_eq!(choose_extent(&windows(extent(800, 0)), extent(800, 600)), None);
        assert_eq!(choose_image_count(&windows(extent(800, 600))), 2);
    }

    #[test]
    fn wayland_takes_the_windows_size_within_its_limits() {
        assert_eq!(choose_extent(&wayland(), extent(800, 600)), Some(extent(800, 600)));
        assert_eq!(choose_extent(&wayland(), extent(20000, 1)), Some(extent(16384, 1)));
        assert_eq!(choose_extent(&wayland(), extent(0, 600)), None);
        assert_eq!(choose_image_count(&wayland()), 5);
    }

    #[test]
    fn a_missing_present_mode_gives_way_to_one_that_waits_alike() {
        use vk::PresentModeKHR as Mode;
        let wanted = [Mode::FIFO, Mode::FIFO_RELAXED, Mode::MAILBOX, Mode::IMMEDIATE];
        assert_eq!(wanted.map(|mode| choose_present_mode(&wanted, mode)), wanted);
        for other in [Mode::MAILBOX, Mode::IMMEDIATE, Mode::FIFO] {
            let chosen = wanted.map(|mode| choose_present_mode(&[other, Mode::FIFO], mode));
            assert_eq!(chosen, [Mode::FIFO, Mode::FIFO, other, other]);
        }
    }

    #[test]
    fn formats_are_in_srgb_space_and_eight_bits_where_possible() {
        let srgb = Space::SRGB_NONLINEAR;
        let hdr = (Format::R16G16B16A16_SFLOAT, Space::EXTENDED_SRGB_LINEAR_EXT);
        let windows = [hdr, (Format::B8G8R8A8_SRGB, srgb), (Format::B8G8R8A8_UNORM, srgb)];
        assert_eq!(format(&windows), Some(Format::B8G8R8A8_UNORM));
        let wayland = [(Format::A2R10G10B10_UNORM_PACK32, srgb), (Format::R8G8B8A8_SRGB, srgb)];
        assert_eq!(format(&wayland), Some(Format::R8G8B8A8_SRGB));
        assert_eq!(format(&wayland[..1]), Some(Format::A2R10G10B10_UNORM_PACK32));
        assert_eq!(format(&[hdr]), None);
    }
}
