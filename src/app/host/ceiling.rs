//! `bench --ceiling`: how fast a step could be if moving its memory were all that it did.

use anyhow::Result;
use ash::vk;
use homing_beams::gpu::sync::{COMPUTE, TRANSFER_WRITE};
use homing_beams::gpu::{Buffer, DescriptorSet, Pipelines, Timestamps};

use super::once::run_once;
use super::profiler::poll;
use super::{Gpu, Queue, Recorder, Timeline};
use crate::app::shared::bench::{Bindings, LAYOUT};
use crate::app::shared::{CEILING_GROUP_SIZE, Ceiling};

const BYTES_PER_BEAM: usize = 32;

/// The milliseconds of each of `runs` passes over `beams` beams; empty without timestamps.
pub fn measure(gpu: &Gpu, pipelines: &Pipelines, queue: Queue, beams: u32, runs: u64) -> Result<Vec<f64>> {
    let buffer =
        Buffer::storage(gpu, "ceiling", beams.max(1) as usize * BYTES_PER_BEAM, vk::BufferUsageFlags::TRANSFER_DST)?;
    let pipeline = pipelines.compute("ceiling.comp", LAYOUT, &[])?;
    let set = DescriptorSet::new(gpu, "ceiling", LAYOUT)?;
    set.write(Bindings { words: &buffer }.list());
    let (recorder, done) = (Recorder::new(gpu, "ceiling", queue)?, Timeline::new(gpu, "ceiling")?);
    let timestamps = Timestamps::new(gpu, "ceiling", true)?;
    run_once(gpu, "clear", queue, |commands| commands.zero(&buffer, 0..buffer.size))?;

    let mut times = Vec::new();
    for run in 1..=runs {
        let commands = recorder.begin()?;
        timestamps.reset();
        timestamps.pass(commands, "ceiling", || {
            // Inside the pass, as a step's is. lavapipe takes no timestamp until it meets a barrier.
            commands.barrier(COMPUTE.and(TRANSFER_WRITE), COMPUTE);
            commands.bind(&pipeline, &set, &(), &Ceiling { count: beams });
            commands.dispatch(beams.div_ceil(CEILING_GROUP_SIZE));
        });
        recorder.submit(&[], &[done.at(run, vk::PipelineStageFlags2::ALL_COMMANDS)])?;
        done.wait(run)?;
        let passes = timestamps.take().and_then(|pending| poll(|| pending.read().ok()));
        times.extend(passes.iter().flatten().map(|pass| pass.milliseconds));
    }
    Ok(times)
}
