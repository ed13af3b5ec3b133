//! Work outside the steady frame, such as an upload or a readback.

use anyhow::Result;
use ash::vk;
use homing_beams::gpu::Commands;

use super::{Gpu, Queue, Recorder, Timeline};

/// Records, submits and waits.
pub fn run_once(gpu: &Gpu, name: &str, queue: Queue, record: impl FnOnce(Commands)) -> Result<()> {
    let (recorder, done) = (Recorder::new(gpu, name, queue)?, Timeline::new(gpu, name)?);
    let commands = recorder.begin()?;
    commands.labelled(name, || record(commands));
    recorder.submit(&[], &[done.at(1, vk::PipelineStageFlags2::ALL_COMMANDS)])?;
    done.wait(1)
}
