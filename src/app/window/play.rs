//! The command `play`: the game in the window, with the mouse and the keys.

use std::rc::Rc;
use std::time::Instant;

use anyhow::Result;
use ash::vk;
use glam::{DVec2, Vec2};
use homing_beams::Layer;
use winit::event::{MouseButton, WindowEvent};
use winit::keyboard::{Key, NamedKey};
use winit::window::Window;

use super::Session;
use super::clock::Clock;
use super::input::next_view;
use super::panel::{self, PanelEvents, profiler};
use super::size::WindowSize;
use super::swapchain::Swapchain;
use super::tools::{Tools, survive};
use crate::app::cli::{DeviceOptions, Play};
use crate::app::game::{self, Game, hud};
use crate::app::host::frame::Frames;
use crate::app::host::record::DrawRequest;
use crate::app::host::resources::Resources;
use crate::app::host::shaders::Shaders;
use crate::app::host::{Gpu, capture};
use crate::app::overlay::Overlay;
use crate::app::timing::passes;
use crate::app::{interrupt, output};

struct GameSession<'a> {
    // Dropping `frames` waits for the GPU, so it comes before all that the GPU uses.
    frames: Frames,
    resources: Resources<Game>,
    /// The displays grow with the picture and the panel does not, so each has an overlay of its own.
    hud: Overlay,
    panel: Overlay,
    events: PanelEvents,
    swapchain: Swapchain,
    shaders: Shaders,
    tools: Tools,
    options: &'a Play,
    clock: Clock,
    study: Option<Layer>,
    shows_panel: bool,
    cursor: DVec2,
    extent: vk::Extent2D,
    presented: u64,
    /// When the first frame, in which the driver may compile shaders, was done.
    since: Instant,
    title: String,
    is_over: bool,
}

pub fn run(device: &DeviceOptions, options: &Play) -> Result<()> {
    let tools = Tools::new(&options.window, &options.draw, options.timing())?;
    output::check(None, &Default::default(), tools.timing.files().into_iter().chain([options.json.as_deref()]))?;
    if options.json.is_some() || tools.timing.is_wanted() {
        interrupt::defer();
    }
    let size = WindowSize::new(options.draw.size, options.is_size_given);
    super::open(device, size, options.window.present_mode, |gpu: Rc<Gpu>, swapchain| {
        swapchain.surface.window.set_cursor_visible(options.demo);
        let shaders = Shaders::new(&gpu);
        let panel = Overlay::new(&shaders, swapchain.format)?;
        let mut session = GameSession {
            frames: tools.create_frames(&gpu, device.second_queue)?,
            resources: Game::on_gpu(&shaders, options, Some(swapchain.format))?,
            hud: Overlay::new(&shaders, swapchain.format)?,
            events: PanelEvents::new(&panel, &swapchain.surface.window),
            panel,
            swapchain,
            shaders,
            tools,
            options,
            clock: Clock::default(),
            study: options.draw.view,
            shows_panel: false,
            cursor: DVec2::ZERO,
            extent: options.draw.size,
            presented: 0,
            since: Instant::now(),
            title: String::new(),
            is_over: false,
        };
        session.reload_shaders()?;
        game::skip(&mut session.frames, &mut session.resources, game::steps_in(options.time))?;
        Ok(session)
    })
}

impl GameSession<'_> {
    fn reload_shaders(&mut self) -> Result<()> {
        self.tools.shader_folder.load_changes(&mut self.shaders, &mut self.resources.world.beams, survive)
    }

    fn redraw(&mut self) -> Result<()> {
        if self.tools.are_chores_due() {
            self.reload_shaders()?;
        }
        // A captured frame runs exactly one step, so that it holds the simulation too.
        if self.tools.is_capture_due(self.presented) { capture::around(|| self.draw(true)) } else { self.draw(false) }
    }

    /// Returns whether there is anything to paint. A broken shader brings the panel up.
    fn run_panel(&mut self) -> bool {
        let errors = self.tools.shader_folder.errors();
        let is_shown = self.shows_panel || !errors.is_empty();
        self.events.run(&mut self.panel, |context| {
            if is_shown {
                panel::at_the_left(context, |ui| {
                    errors.iter().for_each(|error| drop(ui.colored_label(egui::Color32::LIGHT_RED, error)));
                    panel::choose_view(ui, &mut self.study);
                    profiler::show(ui, &self.frames.history);
                });
            }
        });
        is_shown
    }

    fn draw(&mut self, one_step: bool) -> Result<()> {
        let has_panel = self.run_panel();
        let Self { frames, resources, hud, panel, swapchain, options, clock, .. } = self;
        let slot = frames.begin(resources)?;
        let Some(acquired) = swapchain.acquire(slot)? else { return Ok(()) };
        frames.lap(slot, passes::ACQUIRE);
        self.extent = acquired.image.extent;
        resources.fit(self.extent)?;

        let steps = match options.frames {
            _ if one_step => 1,
            Some(_) => u32::from(!clock.paused),
            None => clock.tick(Instant::now(), game::STEP_RATE.into()),
        };
        let steps = resources.world.play_ahead(steps)?;
        hud::show(hud, &resources.world, self.extent, clock.lag);
        let request = DrawRequest {
            effects_alone: false,
            camera: None,
            area: None,
            lag: clock.lag,
            study: self.study,
            output: Some(acquired.image),
            swapchain: Some(acquired.semaphores),
            overlays: [&mut hud.painter].into_iter().chain(has_panel.then_some(&mut panel.painter)).collect(),
        };
        frames.times_layers = has_panel || self.tools.timing.is_wanted();
        frames.submit(resources, steps, Some(request))?;
        swapchain.present(&acquired)?;
        frames.lap(slot, passes::PRESENT);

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
            Some("b") => self.resources.world.hand.wants_bomb = true,
            Some("s") => self.resources.world.hand.wants_shield = true,
            Some("r") => self.resources.world.restart()?,
            Some("v") => self.study = next_view(self.study),
            Some("k") => self.tools.capture_next_frame(),
            Some("h") => {
                self.shows_panel = !self.shows_panel;
                self.window().set_cursor_visible(self.shows_panel || self.options.demo);
            }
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
        let is_on_panel = self.events.handle(event, self.cursor);
        let (size, hand) = (self.window().inner_size(), &mut self.resources.world.hand);
        match event {
            WindowEvent::CursorMoved { position, .. } => {
                self.cursor = DVec2::new(position.x, position.y);
                let [size, pixel] = [size.cast::<f32>().into(), position.cast::<f32>().into()].map(Vec2::from_array);
                hand.aim = hud::aim_at(pixel, size);
            }
            WindowEvent::MouseInput { button: MouseButton::Left, state, .. } => {
                hand.set_button(state.is_pressed() && !is_on_panel)
            }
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
        self.tools.write_timings(&self.shaders.gpu, &self.frames, self.extent)?;
        self.options.json.iter().try_for_each(|path| output::write_json(path, &self.resources.world.tally))
    }
}
