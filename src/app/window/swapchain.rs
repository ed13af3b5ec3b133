//! The swapchain, and the binary semaphores that hand its images to and from the display.

use std::rc::Rc;

use anyhow::{Context, Result};
use ash::{khr, vk};
use homing_beams::gpu::{Image, Owned};

use super::surface::{self, Surface};
use crate::app::host::record::SwapchainSemaphores;
use crate::app::host::{Gpu, per_frame};

pub struct Swapchain {
    pub format: vk::Format,
    /// Set when the images no longer fit the window; the next acquire makes new ones.
    pub is_stale: bool,
    chain: Option<Chain>,
    /// One for each frame in flight: the frame that waited on it has finished before it is used again.
    acquired: Vec<Owned<vk::Semaphore>>,
    present_mode: vk::PresentModeKHR,
    functions: khr::swapchain::Device,
    gpu: Rc<Gpu>,
    pub surface: Surface,
}

struct Chain {
    entries: Vec<Entry>,
    raw: Owned<vk::SwapchainKHR>,
}

struct Entry {
    image: Image,
    _view: Owned<vk::ImageView>,
    /// One for each image: only acquiring the image again proves that its present has waited on it.
    rendered: Owned<vk::Semaphore>,
}

pub struct Acquired {
    pub image: Image,
    pub semaphores: SwapchainSemaphores,
    index: u32,
}

impl Swapchain {
    pub fn new(gpu: &Rc<Gpu>, surface: Surface, wanted: vk::PresentModeKHR) -> Result<Self> {
        // SAFETY: the device can present to this surface, and these only read.
        let (formats, modes) = unsafe {
            (
                surface.functions.get_physical_device_surface_formats(gpu.adapter.raw, surface.raw)?,
                surface.functions.get_physical_device_surface_present_modes(gpu.adapter.raw, surface.raw)?,
            )
        };
        let present_mode = surface::choose_present_mode(&modes, wanted);
        if present_mode != wanted {
            log::warn!(
                "this window cannot present in {wanted:?} mode, so it uses {present_mode:?}; it offers {modes:?}"
            );
        }
        Ok(Self {
            format: surface::choose_format(&formats)
                .context("the window offers no sRGB format; use `render` instead")?,
            is_stale: true,
            chain: None,
            acquired: per_frame(|slot| semaphore(gpu, &format!("acquired {slot}")))?,
            present_mode,
            functions: khr::swapchain::Device::new(&gpu.instance.raw, &gpu.device),
            gpu: gpu.clone(),
            surface,
        })
    }

    /// `None` means that there is no image this time. Nothing was signalled then, so the frame can
    /// simply be skipped. An image that is returned must be drawn and presented.
    pub fn acquire(&mut self, slot: usize) -> Result<Option<Acquired>> {
        // A finite wait, because a compositor may hold every image of a window that is not visible.
        const PATIENCE_NANOSECONDS: u64 = 1_000_000_000;
        if self.is_stale {
            self.rebuild()?;
        }
        let Some(chain) = self.chain.as_ref().filter(|_| !self.is_stale) else { return Ok(None) };
        let acquired = *self.acquired[slot];
        // SAFETY: the semaphore is unsignalled: the slot's last frame waited on it, and has finished.
        match unsafe {
            self.functions.acquire_next_image(*chain.raw, PATIENCE_NANOSECONDS, acquired, vk::Fence::null())
        } {
            // A suboptimal image has signalled the semaphore, so it is used before the rebuild.
            Ok((index, suboptimal)) => {
                self.is_stale = suboptimal;
                let entry = &chain.entries[index as usize];
                Ok(Some(Acquired {
                    image: entry.image,
                    semaphores: SwapchainSemaphores { acquired, rendered: *entry.rendered },
                    index,
                }))
            }
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => {
                self.is_stale = true;
                Ok(None)
            }
            Err(vk::Result::TIMEOUT | vk::Result::NOT_READY) => Ok(None),
            Err(error) => Err(error).context("cannot get an image to draw the window with"),
        }
    }

    pub fn present(&mut self, acquired: &Acquired) -> Result<()> {
        let Some(chain) = &self.chain else { return Ok(()) };
        // On Wayland this holds back the next redraw until the compositor asks for a frame, whatever the mode.
        if surface::waits_for_display(self.present_mode) {
            self.surface.window.pre_present_notify();
        }
        let (waits, chains, indices) = ([acquired.semaphores.rendered], [*chain.raw], [acquired.index]);
        let info = vk::PresentInfoKHR::default().wait_semaphores(&waits).swapchains(&chains).image_indices(&indices);
        // SAFETY: the submit that signals the semaphore and leaves the image presentable has been made.
        match unsafe { self.functions.queue_present(self.gpu.graphics.raw, &info) } {
            Ok(false) => {}
            Ok(true) | Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => self.is_stale = true,
            Err(error) => return Err(error).context("cannot show the frame"),
        }
        Ok(())
    }

    /// It stays stale while the window has no area.
    fn rebuild(&mut self) -> Result<()> {
        let (gpu, surface, format) = (&self.gpu, &self.surface, self.format);
        // SAFETY: it only reads.
        let capabilities =
            unsafe { surface.functions.get_physical_device_surface_capabilities(gpu.adapter.raw, surface.raw) }?;
        let size = surface.window.inner_size();
        let window = vk::Extent2D { width: size.width, height: size.height };
        let Some(extent) = surface::choose_extent(&capabilities, window) else { return Ok(()) };

        // The lowest bit is OPAQUE where that is offered; the picture's alpha is 1 in any case.
        let alpha = 1 << capabilities.supported_composite_alpha.as_raw().max(1).trailing_zeros();
        gpu.wait_idle();
        let old = self.chain.take();
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface.raw)
            .min_image_count(surface::choose_image_count(&capabilities))
            .image_format(format)
            .image_color_space(vk::ColorSpaceKHR::SRGB_NONLINEAR)
            .image_extent(extent)
            .image_array_layers(1)
            .image_usage(vk::ImageUsageFlags::COLOR_ATTACHMENT)
            .pre_transform(capabilities.current_transform)
            .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(alpha))
            .present_mode(self.present_mode)
            .clipped(true)
            .old_swapchain(old.as_ref().map_or(vk::SwapchainKHR::null(), |old| *old.raw));
        // SAFETY: every choice came from the surface's own capabilities.
        let raw = match unsafe { self.functions.create_swapchain(&info, None) } {
            // The window changed again in the meantime.
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => return Ok(()),
            created => Owned::new(gpu, "the swapchain", created)?,
        };

        // SAFETY: the swapchain was just created.
        let images = unsafe { self.functions.get_swapchain_images(*raw) }?;
        let entries = images.into_iter().enumerate().map(|(index, raw)| {
            let name = format!("swapchain image {index}");
            gpu.name(raw, &name);
            let view = Image::create_view(gpu, &name, raw, format, Some(0))?;
            Ok(Entry {
                image: Image { raw, view: *view, format, extent },
                _view: view,
                rendered: semaphore(gpu, &format!("rendered {index}"))?,
            })
        });
        self.chain = Some(Chain { entries: entries.collect::<Result<_>>()?, raw });
        self.is_stale = false;
        Ok(())
    }
}

fn semaphore(gpu: &Rc<Gpu>, name: &str) -> Result<Owned<vk::Semaphore>> {
    // SAFETY: there is nothing to get wrong in a binary semaphore.
    Ok(Owned::new(gpu, name, unsafe { gpu.device.create_semaphore(&vk::SemaphoreCreateInfo::default(), None) })?)
}
