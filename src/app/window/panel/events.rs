//! Passes the window's events to egui, for the panel.

use std::rc::Rc;

use glam::DVec2;
use winit::event::WindowEvent;
use winit::window::Window;

use crate::app::overlay::Overlay;

pub struct PanelEvents {
    state: egui_winit::State,
    window: Rc<Window>,
}

impl PanelEvents {
    pub fn new(overlay: &Overlay, window: &Rc<Window>) -> Self {
        // Events are timed as they are read, so a slow frame between a press and its release makes it look long.
        overlay.context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
        let (context, scale) = (overlay.context.clone(), Some(window.scale_factor() as f32));
        let state = egui_winit::State::new(context, egui::ViewportId::ROOT, &**window, scale, None, None);
        Self { state, window: window.clone() }
    }

    /// Returns whether egui used the event.
    pub fn handle(&mut self, event: &WindowEvent, cursor: DVec2) -> bool {
        let consumed = self.state.on_window_event(&self.window, event).consumed;
        let context = self.state.egui_ctx();
        match event {
            // egui judges by the cursor as of its last frame, which a quick click outruns.
            WindowEvent::MouseInput { .. } | WindowEvent::MouseWheel { .. } => {
                let point = egui::pos2(cursor.x as f32, cursor.y as f32) / context.pixels_per_point();
                context.layer_id_at(point).is_some_and(|layer| layer.order != egui::Order::Background)
            }
            // Esc closes a list or the colour picker, and must not quit as well.
            WindowEvent::KeyboardInput { .. } => consumed || egui::Popup::is_any_open(context),
            _ => consumed,
        }
    }

    /// Runs the interface on the events so far.
    pub fn run(&mut self, overlay: &mut Overlay, interface: impl FnMut(&egui::Context)) {
        let output = overlay.run(self.state.take_egui_input(&self.window), interface);
        self.state.handle_platform_output(&self.window, output);
    }
}
