//! What the keys, the mouse and the panel can change.

use std::path::PathBuf;

use homing_beams::Layer;

use super::clock::Clock;
use super::document::Document;
use crate::app::camera::Camera;

/// Settings that each frame reads.
pub struct Controls {
    pub clock: Clock,
    pub camera: Camera,
    pub study: Option<Layer>,
    pub shows_panel: bool,
    /// Whether the camera goes with the followed beam.
    pub rides: bool,
    /// The emitter that the panel edits, that fires volleys, and whose line of fire `L` looks down.
    pub emitter: usize,
    /// Done before the next frame.
    pub requests: Vec<Request>,
}

/// Actions that the viewer carries out between frames.
pub enum Request {
    Open(PathBuf),
    /// Makes again the edits that were set aside with this document.
    Restore(Box<Document>),
    Restart,
    LineOfFire,
    HomeCamera,
    /// Fires at the target under this pixel, or follows the beam there.
    Click(glam::DVec2),
    LetGo,
    Capture,
    SecondQueue(bool),
    /// Asks first, if there are unsaved edits.
    Quit,
}

impl Controls {
    pub fn new(camera: Camera, study: Option<Layer>) -> Self {
        Self {
            clock: Clock::default(),
            camera,
            study,
            shows_panel: true,
            rides: false,
            emitter: 0,
            requests: Vec::new(),
        }
    }

    pub fn step(&mut self) {
        self.clock.paused = true;
        self.clock.step_once();
    }
}
