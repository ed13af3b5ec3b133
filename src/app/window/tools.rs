//! What `run` and `play` both have for study: timing files, shaders that reload, and captures.

use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::Result;
use ash::vk;

use crate::app::cli::{DrawOptions, TimingOptions, WindowOptions};
use crate::app::host::frame::Frames;
use crate::app::host::shader_folder::ShaderFolder;
use crate::app::host::{Gpu, capture};
use crate::app::is_device_lost;
use crate::app::timing_report::TimingReport;

/// Timing files cover at most the last this many frames.
const MOST_TIMED_FRAMES: usize = 100_000;

/// How often the title is rewritten and files are checked for changes.
const CHORES_EVERY: Duration = Duration::from_millis(200);

pub struct Tools {
    pub shader_folder: ShaderFolder,
    pub timing: TimingOptions,
    capture_frame: Option<u64>,
    wants_capture: bool,
    next_chores: Instant,
}

impl Tools {
    pub fn new(window: &WindowOptions, draw: &DrawOptions, timing: TimingOptions) -> Result<Self> {
        let shader_folder = ShaderFolder::new(draw.shaders.as_deref())?;
        Ok(Self {
            shader_folder,
            timing,
            capture_frame: window.capture_frame,
            wants_capture: false,
            next_chores: Instant::now(),
        })
    }

    pub fn create_frames(&self, gpu: &Rc<Gpu>, second_queue: bool) -> Result<Frames> {
        let mut frames = Frames::new(gpu, second_queue, self.timing.is_wanted())?;
        if self.timing.is_wanted() {
            frames.history.keep(MOST_TIMED_FRAMES);
        }
        Ok(frames)
    }

    pub fn are_chores_due(&mut self) -> bool {
        let is_due = Instant::now() >= self.next_chores;
        if is_due {
            self.next_chores = Instant::now() + CHORES_EVERY;
        }
        is_due
    }

    pub fn capture_next_frame(&mut self) {
        self.wants_capture = capture::is_attached();
        if !self.wants_capture {
            log::warn!("RenderDoc is not running in the program, so nothing is captured; start again with --capture");
        }
    }

    /// Whether to capture the frame that follows so many.
    pub fn is_capture_due(&mut self, presented: u64) -> bool {
        std::mem::take(&mut self.wants_capture) || self.capture_frame == Some(presented + 1)
    }

    /// Call once all the frames have finished.
    pub fn write_timings(&self, gpu: &Gpu, frames: &Frames, extent: vk::Extent2D) -> Result<()> {
        TimingReport::new(gpu, frames, extent).write(&frames.history, &self.timing)
    }
}

/// Logs an error that the window can outlive, and returns its text for the panel.
pub fn survive(error: anyhow::Error) -> Result<String> {
    if is_device_lost(&error) {
        return Err(error);
    }
    log::warn!("{error:#}");
    Ok(format!("{error:#}"))
}
