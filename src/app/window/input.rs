//! The mouse and the keys, where the panel does not take them.

use glam::DVec2;
use homing_beams::Layer;
use winit::event::{ElementState, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key, NamedKey};

use super::controls::{Controls, Request};
use crate::app::cli::VIEWS;
use crate::app::scene::builtin;

pub const HELP: [(&str, &str); 13] = [
    ("drag, wheel", "orbit, zoom"),
    ("click a target", "fire a volley at it"),
    ("click a beam", "follow it"),
    ("Space, S", "pause, step"),
    ("[ and ]", "slower, faster"),
    ("R", "restart"),
    ("L, C", "line of fire, scene's camera"),
    ("F", "freeze the eye"),
    ("V", "next view"),
    ("K", "capture for RenderDoc"),
    ("1 to 9, 0", "built-in scenes"),
    ("H", "hide this panel"),
    ("Esc", "quit"),
];

pub const SLOWEST: f64 = 1.0 / 64.0;

/// A press that moves less than this, in points, is a click.
const CLICK_POINTS: f64 = 4.0;

#[derive(Default)]
pub struct Input {
    cursor: DVec2,
    /// How far the cursor has moved, while the button is down.
    dragged: Option<f64>,
}

impl Input {
    /// `taken` says that the panel used the event, and `scale` is the pixels in a point.
    pub fn handle(
        &mut self,
        event: &WindowEvent,
        taken: bool,
        window_height: u32,
        scale: f64,
        controls: &mut Controls,
    ) {
        match event {
            WindowEvent::CursorMoved { position, .. } => {
                let cursor = DVec2::new(position.x, position.y);
                let moved = cursor - std::mem::replace(&mut self.cursor, cursor);
                if let Some(dragged) = &mut self.dragged {
                    *dragged += moved.length();
                    controls.camera.orbit(moved / f64::from(window_height.max(1)));
                }
            }
            WindowEvent::MouseInput { button: MouseButton::Left, state, .. } => {
                let dragged = std::mem::replace(&mut self.dragged, (state.is_pressed() && !taken).then_some(0.0));
                if !state.is_pressed() && dragged.is_some_and(|pixels| pixels < CLICK_POINTS * scale) {
                    controls.requests.push(Request::Click(self.cursor));
                }
            }
            WindowEvent::MouseWheel { delta, .. } if !taken => controls.camera.zoom(match delta {
                MouseScrollDelta::LineDelta(_, lines) => f64::from(*lines),
                MouseScrollDelta::PixelDelta(pixels) => pixels.y / (40.0 * scale),
            }),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
                if !taken && event.state == ElementState::Pressed =>
            {
                press(&event.logical_key, event.repeat, controls);
            }
            WindowEvent::CloseRequested => controls.requests.push(Request::Quit),
            _ => {}
        }
    }

    pub fn cursor(&self) -> DVec2 {
        self.cursor
    }
}

pub fn next_view(study: Option<Layer>) -> Option<Layer> {
    let current = VIEWS.iter().position(|it| it.1 == study).unwrap_or(0);
    VIEWS[(current + 1) % VIEWS.len()].1
}

fn press(key: &Key, repeat: bool, controls: &mut Controls) {
    let letter = match key {
        Key::Named(NamedKey::Escape) if !repeat => return controls.requests.push(Request::Quit),
        _ => key.to_text().and_then(|text| text.chars().next()).map(|letter| letter.to_ascii_lowercase()),
    };
    let Controls { clock, camera, requests, .. } = controls;
    match letter {
        Some('s') => controls.step(),
        _ if repeat => {}
        Some(' ') => clock.paused = !clock.paused,
        Some('[') => clock.speed = (clock.speed / 2.0).max(SLOWEST),
        Some(']') => clock.speed = (clock.speed * 2.0).min(1.0),
        Some('r') => requests.push(Request::Restart),
        Some('l') => requests.push(Request::LineOfFire),
        Some('c') => requests.push(Request::HomeCamera),
        Some('f') => camera.set_frozen(!camera.is_frozen()),
        Some('h') => controls.shows_panel = !controls.shows_panel,
        Some('k') => requests.push(Request::Capture),
        Some('v') => controls.study = next_view(controls.study),
        Some(digit @ '0'..='9') => {
            // As on the keyboard, 0 comes tenth.
            requests.extend(
                builtin::names().get((digit as usize - '0' as usize + 9) % 10).map(|name| Request::Open(name.into())),
            );
        }
        _ => {}
    }
}
