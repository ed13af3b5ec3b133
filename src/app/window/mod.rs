//! The window, and its event loop. The commands `run` and `play` each have a [`Session`] in it.

mod clock;
mod controls;
mod document;
mod input;
mod panel;
pub mod play;
mod recovery;
mod size;
mod surface;
mod swapchain;
mod tools;
pub mod viewer;

use std::rc::Rc;

use anyhow::{Context, Result, anyhow};
use ash::vk;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use super::cli::DeviceOptions;
use super::host::{Gpu, Instance, adapter};
use super::interrupt;
use size::WindowSize;
use surface::Surface;
use swapchain::Swapchain;

/// What happens in an open window.
trait Session {
    fn window(&self) -> &Window;
    fn handle(&mut self, event: &WindowEvent) -> Result<()>;
    fn is_over(&self) -> bool;
    /// Writes the files that were asked for.
    fn close(self) -> Result<()>;
}

/// Opens a window, and runs the session that `start` makes for it until that is over.
fn open<S: Session>(
    device: &DeviceOptions,
    size: WindowSize,
    present_mode: vk::PresentModeKHR,
    start: impl FnOnce(Rc<Gpu>, Swapchain) -> Result<S>,
) -> Result<()> {
    let instance = Instance::new(device.validate, true)?;
    // Without a driver there are no surface extensions either; this error is the more useful one.
    instance.physical_devices()?;
    let event_loop = create_event_loop(&instance)?;

    let launch = move |event_loop: &ActiveEventLoop| {
        let size = size.at_start(event_loop);
        let attributes = Window::default_attributes().with_title("homing-beams").with_inner_size(size);
        let surface = Surface::new(&instance, event_loop.create_window(attributes).context("cannot open a window")?)?;
        let adapter = adapter::choose(adapter::list(&instance, Some(surface.raw))?, device.gpu.as_deref())?;
        log::info!("{}, {}", adapter.name, adapter.driver);

        // The second queue is opened even if it is not used at first, for the panel to switch to.
        let gpu = Gpu::new(instance, adapter, true)?;
        let swapchain = Swapchain::new(&gpu, surface, present_mode)?;
        start(gpu, swapchain)
    };
    let mut app = App { launch: Some(launch), size, session: None, result: Ok(()) };
    let ended = event_loop.run_app(&mut app);
    app.result.and(ended.context("the connection to the display broke; start again"))
}

struct App<L, S> {
    /// winit makes a window only once its loop is running.
    launch: Option<L>,
    size: WindowSize,
    session: Option<S>,
    result: Result<()>,
}

impl<L: FnOnce(&ActiveEventLoop) -> Result<S>, S: Session> ApplicationHandler for App<L, S> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some(launch) = self.launch.take() else { return };
        match launch(event_loop) {
            Ok(session) => self.session = Some(session),
            Err(error) => {
                self.result = Err(error);
                event_loop.exit();
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, mut event: WindowEvent) {
        let Some(session) = self.session.as_mut().filter(|_| !event_loop.exiting()) else { return };
        self.size.keep_pixels(&mut event);
        self.result = session.handle(&event);
        if self.result.is_err() || session.is_over() {
            event_loop.exit();
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(session) = &self.session else { return };
        if interrupt::is_pending() {
            return event_loop.exit();
        }
        // No event tells of an interrupt, nor on every platform that a window was restored. So look now and then.
        event_loop.set_control_flow(ControlFlow::wait_duration(std::time::Duration::from_millis(100)));
        let (window, size) = (session.window(), session.window().inner_size());
        if size.width > 0 && size.height > 0 && window.is_minimized() != Some(true) {
            window.request_redraw();
        }
    }

    /// The window must go while the display is still connected.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(session) = self.session.take()
            && self.result.is_ok()
        {
            self.result = session.close();
        }
    }
}

fn create_event_loop(instance: &Instance) -> Result<EventLoop<()>> {
    let mut builder = EventLoop::builder();
    // RenderDoc hides Wayland's surface extension; XWayland still works then.
    let needs_x11 = cfg!(target_os = "linux") && !instance.has_extension(ash::khr::wayland_surface::NAME);
    #[cfg(target_os = "linux")]
    if needs_x11 {
        winit::platform::x11::EventLoopBuilderExtX11::with_x11(&mut builder);
    }
    builder.build().map_err(|error| {
        // winit puts a place in its own source before the reason.
        let error = error.to_string();
        let reason = error.split_once(": ").map_or(&*error, |(_, reason)| reason).trim_end_matches('.');
        let display = if needs_x11 { "an X11 display, and Vulkan offers no Wayland here" } else { "a display" };
        anyhow!("cannot reach {display} ({reason}); without one, use `homing-beams render --out picture.png`")
    })
}
