//! The command `play`: the game in the window, with the mouse and the keys.

use std::rc::Rc;
use std::time::Instant;

use anyhow::Result;
use glam::Vec2;
use winit::event::{MouseButton, WindowEvent};
use winit::keyboard::{Key, NamedKey};
use winit::window::Window;

use super::Session;
use super::clock::Clock;
use super::size::WindowSize;
use super::swapchain::Swapchain;
use crate::app::cli::{DeviceOptions, Play};
use crate::app::game::{self, Game, hud};
use crate::app::host::Gpu;
use crate::app::host::frame::Frames;
use crate::app::host::record::DrawRequest;
use crate::app::host::resources::Resources;
use crate::app::host::shaders::Shaders;
use crate::app::overlay::Overlay;
use crate::app::{interrupt, output};

struct GameSession<'a> {
    // Dropping `frames` waits for the GPU, so it comes before all that the GPU uses.
    frames: Frames,
    resources: Resources<Game>,
    overlay: Overlay,
    swapchain: Swapchain,
    options: &'a Play,
    clock: Clock,
    presented: u64,
    /// When the first frame, in which the driver may compile shaders, was done.
    since: Instant,
    title: String,
    is_over: bool,
}

pub fn run(device: &DeviceOptions, options: &Play) -> Result<()> {
    output::check(None, &game::landscape(), [options.json.as_deref()])?;
    if options.json.is_some() {
        interrupt::defer();
    }
    let size = WindowSize::new(options.size, options.is_size_given);
    super::open(device, size, ash::vk::PresentModeKHR::FIFO, |gpu: Rc<Gpu>, swapchain| {
        swapchain.surface.window.set_cursor_visible(options.demo);
        let shaders = Shaders::new(&gpu);
        let mut session = GameSession {
            frames: Frames::new(&gpu, device.second_queue, false)?,
            resources: Game::on_gpu(&shaders, options, Some(swapchain.format))?,
            overlay: Overlay::new(&shaders, swapchain.format)?,
            swapchain,
            options,
            clock: Clock::default(),
            presented: 0,
            since: Instant::now(),
            title: String::new(),
            is_over: false,
        };
        game::skip(&mut session.frames, &mut session.resources, options.time)?;
        Ok(session)
    })
}

impl GameSession<'_> {
    fn redraw(&mut self) -> Result<()> {
        let Self { frames, resources, overlay, swapchain, options, clock, .. } = self;
        let slot = frames.begin(resources)?;
        let Some(acquired) = swapchain.acquire(slot)? else { return Ok(()) };
        let extent = acquired.image.extent;
        resources.fit(extent)?;

        let steps = match options.frames {
            Some(_) => u32::from(!clock.paused),
            None => clock.tick(Instant::now(), game::STEP_RATE.into()),
        };
        // The displays must show the same moment as the picture, so the steps come before both.
        resources.world.play(steps)?;
        hud::show(overlay, &resources.world, extent, clock.lag);
        let request = DrawRequest {
            camera: None,
            area: None,
            lag: clock.lag,
            study: None,
            output: Some(acquired.image),
            swapchain: Some(acquired.semaphores),
            overlay: Some(&mut overlay.painter),
        };
        frames.submit(resources, 0, Some(request))?;
        swapchain.present(&acquired)?;

        let Game { tally, technique, .. } = &resources.world;
        let title =
            format!("homing-beams | play | {} | {} locks | {} kills", technique.name(), tally.locks, tally.kills);
        if title != self.title {
            swapchain.surface.window.set_title(&title);
            self.title = title;
        }
        if self.presented == 0 {
            self.since = Instant::now();
        }
        self.presented += 1;
        self.is_over |= options.frames == Some(self.presented);
        Ok(())
    }

    fn press(&mut self, key: &Key) -> Result<()> {
        match key.to_text().map(str::to_lowercase).as_deref() {
            _ if *key == Key::Named(NamedKey::Escape) => self.is_over = true,
            Some(" ") => self.clock.paused = !self.clock.paused,
            Some("t") => self.resources.world.swap_technique()?,
            Some("r") => self.resources.world.restart()?,
            _ => {}
        }
        Ok(())
    }
}

impl Session for GameSession<'_> {
    fn window(&self) -> &Window {
        &self.swapchain.surface.window
    }

    fn handle(&mut self, event: &WindowEvent) -> Result<()> {
        let (size, hand) = (self.window().inner_size(), &mut self.resources.world.hand);
        match event {
            WindowEvent::CursorMoved { position, .. } => {
                let [size, pixel] = [size.cast::<f32>().into(), position.cast::<f32>().into()].map(Vec2::from_array);
                hand.aim = hud::aim_at(pixel, size);
            }
            WindowEvent::MouseInput { button: MouseButton::Left, state, .. } => hand.set_button(state.is_pressed()),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
                if event.state.is_pressed() && !event.repeat =>
            {
                self.press(&event.logical_key)?;
            }
            WindowEvent::CloseRequested => self.is_over = true,
            WindowEvent::Resized(_) => self.swapchain.is_stale = true,
            WindowEvent::RedrawRequested => self.redraw()?,
            _ => {}
        }
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.is_over
    }

    fn close(mut self) -> Result<()> {
        self.frames.finish(&mut self.resources)?;
        log::info!(
            "{:.1} frames a second",
            self.presented.saturating_sub(1) as f64 / self.since.elapsed().as_secs_f64()
        );
        self.options.json.iter().try_for_each(|path| output::write_json(path, &self.resources.world.tally))
    }
}
