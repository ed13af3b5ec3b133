//! The command `run`: a scene in the window, its frames, and what happens between them.

mod click;
mod reload;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::time::Instant;

use anyhow::Result;
use ash::vk;
use winit::event::WindowEvent;
use winit::window::Window;

use super::Session;
use super::controls::{Controls, Request};
use super::document::Document;
use super::input::Input;
use super::panel::{self, Panel, PanelEvents, readings};
use super::size::WindowSize;
use super::swapchain::Swapchain;
use super::tools::{Tools, survive};
use crate::app::camera::Camera;
use crate::app::cli::{DeviceOptions, Run};
use crate::app::host::frame::Frames;
use crate::app::host::record::DrawRequest;
use crate::app::host::resources::Resources;
use crate::app::host::shaders::Shaders;
use crate::app::host::world::World;
use crate::app::host::{Gpu, capture};
use crate::app::overlay::Overlay;
use crate::app::scene::Playback;
use crate::app::timing::passes;
use crate::app::watch::Watched;
use crate::app::{follow, interrupt, lesson, output};

struct Viewer<'a> {
    is_over: bool,
    // Dropping `frames` waits for the GPU, so it comes before all that the GPU uses.
    frames: Frames,
    resources: Resources<Playback>,
    overlay: Overlay,
    events: PanelEvents,
    swapchain: Swapchain,
    shaders: Shaders,

    options: &'a Run,
    controls: Controls,
    input: Input,
    panel: Panel,
    source: Watched,
    tools: Tools,
    extent: vk::Extent2D,
    presented: u64,
    has_run_slow: bool,
}

pub fn run(device: &DeviceOptions, options: &Run) -> Result<()> {
    let document = Document::load(&options.scene.scene, &options.scene)?;
    output::check(Some(&options.scene.scene), &document.accepted, options.timing.files())?;
    let tools = Tools::new(&options.window, &options.draw, options.timing.clone())?;
    if options.timing.is_wanted() {
        interrupt::defer();
    }
    let size = WindowSize::new(options.draw.size, options.is_size_given);
    super::open(device, size, options.window.present_mode, |gpu, swapchain| {
        Viewer::new(gpu, swapchain, device, options, document, tools)
    })
}

impl<'a> Viewer<'a> {
    fn new(
        gpu: Rc<Gpu>,
        swapchain: Swapchain,
        device: &DeviceOptions,
        options: &'a Run,
        document: Document,
        tools: Tools,
    ) -> Result<Self> {
        let (extent, shaders) = (options.draw.size, Shaders::new(&gpu));
        let overlay = Overlay::new(&shaders, swapchain.format)?;
        let frames = tools.create_frames(&gpu, device.second_queue)?;
        let scene = document.accepted.clone();
        let camera = Camera::new(&scene.camera);
        let (start, small_beams) = (options.scene.start, options.draw.small_beams);
        let mut session = Self {
            is_over: false,
            frames,
            resources: Resources::of_scene(&shaders, scene, start, extent, small_beams, Some(swapchain.format))?,
            events: PanelEvents::new(&overlay, &swapchain.surface.window),
            panel: Panel::new(document, &overlay.context),
            overlay,
            swapchain,
            shaders,
            options,
            controls: Controls { rides: options.beam.ride, ..Controls::new(camera, options.draw.view) },
            input: Input::default(),
            source: Watched::current(&options.scene.scene),
            tools,
            extent,
            presented: 0,
            has_run_slow: false,
        };
        options.beam.follow.iter().try_for_each(|name| session.resources.world.follow(name))?;
        // egui only measures the panel the first time, and would miss a click.
        session.run_panel(0);
        Ok(session)
    }

    /// For a frame that is about to take this many steps.
    fn run_panel(&mut self, steps: u32) {
        let (area, has_second_queue) = (self.area(), self.shaders.gpu.compute.is_some());
        let Self { frames, resources: Resources { world, .. }, overlay, events, controls, panel, .. } = self;
        let seconds = world.seconds(controls.clock.lag - f64::from(steps));
        controls.camera.swing_to(seconds);
        if controls.rides {
            follow::ride(&mut controls.camera, world, seconds);
        }
        panel.followed = panel::followed::rows(world);
        let path = panel.document.source.to_string_lossy();
        overlay.find_letters_for(panel.document.draft.names().chain([&*path]));
        events.run(overlay, |context| {
            lesson::show(context, world, &mut controls.camera, controls.emitter, seconds, area);
            panel.show(context, controls, |ui, controls| readings::show(ui, controls, world, frames, has_second_queue));
        });
    }

    /// Puts a number that is still being typed into the scene. It leaves the window alone, which may have gone.
    fn finish_typing(&mut self) {
        let Self { overlay, panel, controls, .. } = self;
        if overlay.context.egui_wants_keyboard_input() {
            overlay.context.memory_mut(egui::Memory::stop_text_input);
            let input = overlay.context.input(|input| egui::RawInput { events: Vec::new(), ..input.raw.clone() });
            overlay.run(input, |context| panel.show(context, controls, |_, _| {}));
        }
    }

    /// An interrupt ends even a frame that hangs, unless there are timings or edits to write first.
    fn guard_against_interrupts(&self) {
        let may_be_typing = self.overlay.context.egui_wants_keyboard_input();
        if self.options.timing.is_wanted() || self.panel.has_unsaved_edits() || may_be_typing {
            interrupt::defer();
        } else {
            interrupt::resume();
        }
    }

    /// Panes keep clear of the panel, unless it fills the window.
    fn area(&self) -> vk::Rect2D {
        let covered = (panel::REACH * self.overlay.context.pixels_per_point()) as u32;
        let has_panes = self.resources.world.scene.lesson.has_panes();
        let left = if has_panes && self.controls.shows_panel && covered < self.extent.width { covered } else { 0 };
        let extent = vk::Extent2D { width: self.extent.width - left, ..self.extent };
        vk::Rect2D { offset: vk::Offset2D { x: left as i32, y: 0 }, extent }
    }

    fn redraw(&mut self) -> Result<()> {
        if self.tools.are_chores_due() {
            self.reload_changes()?;
            self.write_title();
        }
        if !self.tools.is_capture_due(self.presented) {
            return self.draw(false);
        }
        // A captured frame runs exactly one step, so that it holds the simulation too.
        capture::around(|| self.draw(true))?;
        let shown = self.resources.world.snapshot(Some(self.controls.camera), self.controls.clock.lag, self.area());
        shown.notes.iter().for_each(|note| log::info!("{note}"));
        Ok(())
    }

    fn draw(&mut self, one_step: bool) -> Result<()> {
        // The marker and a riding camera must know where the followed beam is. So its steps are waited for first.
        let is_following = self.resources.world.followed.as_ref().is_some_and(|it| !it.has_ended());
        if is_following && let steps @ 1.. = self.tick(one_step) {
            self.step_and_wait(steps)?;
        }
        let slot = self.frames.begin(&mut self.resources)?;
        let Some(acquired) = self.swapchain.acquire(slot)? else { return Ok(()) };
        self.frames.lap(slot, passes::ACQUIRE);
        self.extent = acquired.image.extent;
        self.resources.fit(self.extent)?;

        let steps = if is_following { 0 } else { self.tick(one_step) };
        self.run_panel(steps);
        let request = DrawRequest {
            effects_alone: false,
            camera: Some(self.controls.camera),
            area: Some(self.area()),
            lag: self.controls.clock.lag,
            study: self.controls.study,
            output: Some(acquired.image),
            swapchain: Some(acquired.semaphores),
            overlays: vec![&mut self.overlay.painter],
        };
        self.frames.times_layers = self.controls.shows_panel || self.options.timing.is_wanted();
        self.frames.submit(&mut self.resources, steps, Some(request))?;
        self.swapchain.present(&acquired)?;
        self.frames.lap(slot, passes::PRESENT);
        self.presented += 1;
        self.is_over |= self.options.frames == Some(self.presented);
        Ok(())
    }

    /// A frame that draws nothing. All the frames so far have then reported.
    fn step_and_wait(&mut self, steps: u32) -> Result<()> {
        self.frames.begin(&mut self.resources)?;
        self.frames.submit(&mut self.resources, steps, None)?;
        self.frames.finish(&mut self.resources)
    }

    /// The steps that the next frame takes.
    fn tick(&mut self, just_one: bool) -> u32 {
        let (clock, step_rate) = (&mut self.controls.clock, self.resources.world.scene.step_rate);
        if just_one {
            clock.step_once();
        }
        let steps = clock.tick(Instant::now(), step_rate);
        if clock.is_slow() && !std::mem::replace(&mut self.has_run_slow, true) {
            log::warn!(
                "the window cannot keep up with {step_rate} steps a second, so the scene runs slower than real time; \
                 lower `step_rate`, the number of beams or --size"
            );
        }
        steps
    }

    fn carry_out(&mut self, request: Request) -> Result<()> {
        let (scene, seconds) = (&self.resources.world.scene, self.resources.world.seconds(self.controls.clock.lag));
        let Controls { camera, emitter, rides, .. } = &mut self.controls;
        *rides &= !matches!(request, Request::LineOfFire | Request::HomeCamera | Request::LetGo);
        match request {
            Request::Open(source) => self.open(&source)?,
            Request::Restore(document) => self.restore(*document)?,
            Request::Restart => {
                if let Err(error) = self.restart(scene.clone()) {
                    self.panel.scene_error = Some(survive(error)?);
                }
            }
            Request::LineOfFire => {
                *camera = scene.emitters.get(*emitter).map_or(*camera, |it| Camera::on_line_of_fire(scene, it, seconds))
            }
            Request::HomeCamera => *camera = Camera::new(&scene.camera),
            Request::Click(pixel) => self.click(pixel)?,
            Request::LetGo => self.resources.world.set_followed(None)?,
            Request::Capture => self.tools.capture_next_frame(),
            Request::SecondQueue(on) => self.frames.use_second_queue(&mut self.resources, on)?,
            Request::Quit => {
                self.finish_typing();
                self.panel.is_quitting = true;
                // A taskbar can close a window that is out of sight, and the question must be seen.
                if self.panel.has_unsaved_edits() {
                    self.window().set_minimized(false);
                    self.window().focus_window();
                }
            }
        }
        Ok(())
    }

    fn write_title(&self) {
        let name = self.source.path.file_name().unwrap_or_default().to_string_lossy();
        let ms = self.frames.history.recent(|frame| Some(frame.frame_ms())).unwrap_or(0.0);
        let (beams, seconds) = (self.resources.world.alive(), self.resources.world.seconds(self.controls.clock.lag));
        let clock = &self.controls.clock;
        let state = if clock.paused {
            ", paused"
        } else if clock.is_slow() {
            ", slow"
        } else {
            ""
        };
        self.window().set_title(&format!("homing-beams | {name} | {ms:.1} ms | {beams} beams | {seconds:.2} s{state}"));
    }
}

impl Session for Viewer<'_> {
    fn window(&self) -> &Window {
        &self.swapchain.surface.window
    }

    fn handle(&mut self, event: &WindowEvent) -> Result<()> {
        // egui takes in one click at a time, and where the cursor was before it. A slow frame can hold
        // several, so the panel is run for each of them as well as for each frame.
        let is_press =
            matches!(event, WindowEvent::MouseInput { .. } | WindowEvent::Touch(_) | WindowEvent::KeyboardInput { .. });
        if is_press {
            self.run_panel(0);
        }
        let taken = self.events.handle(event, self.input.cursor()) || self.panel.is_quitting;
        self.input.handle(event, taken, self.extent.height, self.window().scale_factor(), &mut self.controls);
        match event {
            WindowEvent::Resized(_) => self.swapchain.is_stale = true,
            WindowEvent::RedrawRequested => self.redraw()?,
            _ if is_press => self.run_panel(0),
            _ => {}
        }
        self.apply_edits()?;
        std::mem::take(&mut self.controls.requests).into_iter().try_for_each(|request| self.carry_out(request))?;
        self.guard_against_interrupts();
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.is_over || (self.panel.is_quitting && !self.panel.has_unsaved_edits())
    }

    fn close(mut self) -> Result<()> {
        self.frames.finish(&mut self.resources)?;
        self.tools.write_timings(&self.shaders.gpu, &self.frames, self.extent)
    }
}

/// However the run ends, the panel's documents are dropped next, and write a copy with any unsaved edits.
impl Drop for Viewer<'_> {
    fn drop(&mut self) {
        // This may run during a panic, as winit's when the display goes. A second one must not get out, or it would abort.
        let _ = catch_unwind(AssertUnwindSafe(|| self.finish_typing()));
    }
}
