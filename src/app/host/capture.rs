//! Captures a frame through RenderDoc's in-application API. RenderDoc's own key captures from one
//! present to the next, which a run without a window never reaches.

use std::ptr::null;

use anyhow::{Context, Result, anyhow};
use renderdoc::{RenderDoc, V110};

pub struct Capture(RenderDoc<V110>);

impl Capture {
    pub fn connect() -> Result<Self> {
        RenderDoc::new().map(Self).map_err(|_| {
            let command: Vec<String> = std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect();
            anyhow!(
                "RenderDoc is not attached, so nothing can be captured; install it and start the program under it:\n  \
                 renderdoccmd capture --wait-for-exit --capture-file beams {}",
                command.join(" ")
            )
        })
    }

    /// Captures what `frame` submits to both queues, and says where it was saved.
    pub fn around<R>(&mut self, frame: impl FnOnce() -> Result<R>) -> Result<R> {
        let index = self.0.get_num_captures();
        self.0.start_frame_capture(null(), null());
        let result = frame();
        self.0.end_frame_capture(null(), null());
        let result = result?;
        let (path, _) = self
            .0
            .get_capture(index)
            .context("RenderDoc captured nothing; check its Vulkan layer with `renderdoccmd vulkanlayer --explain`")?;
        log::info!("captured {}", path.to_string_lossy().trim_end_matches('\0'));
        Ok(result)
    }
}
