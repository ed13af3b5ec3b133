//! How large the window is. A display's scale factor is the pixels in a *point*, the unit of the panel and its text.

use ash::vk;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;

#[derive(Clone, Copy)]
pub enum WindowSize {
    /// What `--size` asks for, whatever the display.
    Pixels(PhysicalSize<u32>),
    /// The default, which looks as large on any display that has room for it.
    Points(LogicalSize<u32>),
}

impl WindowSize {
    pub fn new(vk::Extent2D { width, height }: vk::Extent2D, is_given: bool) -> Self {
        if is_given { Self::Pixels((width, height).into()) } else { Self::Points((width, height).into()) }
    }

    /// The window system picks the monitor, so the default has to fit them all.
    pub fn at_start(self, event_loop: &ActiveEventLoop) -> Size {
        match self {
            Self::Pixels(size) => size.into(),
            Self::Points(size) => {
                let monitors = event_loop.available_monitors().map(|it| it.size().to_logical::<f64>(it.scale_factor()));
                let known = monitors.filter(|it| it.width > 0.0 && it.height > 0.0);
                known
                    .fold(size.cast(), |a: LogicalSize<f64>, b| (a.width.min(b.width), a.height.min(b.height)).into())
                    .into()
            }
        }
    }

    /// winit keeps a window's points when its scale factor changes, and Wayland tells that only once the window shows.
    pub fn keep_pixels(&mut self, event: &mut WindowEvent) {
        let Self::Pixels(size) = self else { return };
        match event {
            WindowEvent::Resized(new) => *size = *new,
            // It fails only after the event is over.
            WindowEvent::ScaleFactorChanged { inner_size_writer, .. } => {
                _ = inner_size_writer.request_inner_size(*size)
            }
            _ => {}
        }
    }
}
