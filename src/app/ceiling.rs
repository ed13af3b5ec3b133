//! `bench --ceiling`: how fast a step could be if moving its memory were all that it did.

use std::time::Instant;

use anyhow::Result;
use ash::vk;

use crate::beams::shared::GROUP_SIZE;
use crate::gpu::layout::shared_with_shaders;
use crate::gpu::profiler::{Pass, Profiler};
use crate::gpu::sync::{COMPUTE, TRANSFER_WRITE};
use crate::gpu::{Binding, Bindings, Buffer, Pipelines, Queue, Recorder, Timeline};

shared_with_shaders! {
    struct Ceiling {
        count: u32,
    }
}

const BYTES_PER_BEAM: usize = 32;

/// The milliseconds of each of `runs` passes over `beams` beams; empty without timestamps.
pub fn measure(pipelines: &Pipelines, queue: Queue, beams: u32, runs: u64) -> Result<Vec<f64>> {
    let gpu = &pipelines.gpu;
    let buffer =
        Buffer::storage(gpu, "ceiling", beams.max(1) as usize * BYTES_PER_BEAM, vk::BufferUsageFlags::TRANSFER_DST)?;
    let pipeline = pipelines.compute("ceiling.comp", &[Binding::STORAGE], &[])?;
    let bindings = Bindings::new(gpu, "ceiling", &[Binding::Storage(&buffer)])?;
    let (recorder, done) = (Recorder::new(gpu, "ceiling", queue)?, Timeline::new(gpu, "ceiling")?);
    let profiler = Profiler::new(gpu, "ceiling", queue, Instant::now())?;
    Recorder::run_once(gpu, "clear", queue, |commands| commands.zero(&buffer, buffer.size))?;

    let mut spans = Vec::new();
    for run in 1..=runs {
        let commands = recorder.begin()?;
        profiler.begin(commands)?;
        profiler.pass(commands, Pass { label: "ceiling", group: "ceiling" }, || {
            // Inside the pass, as a step's is. lavapipe takes no timestamp until it meets a barrier.
            commands.barrier(COMPUTE.and(TRANSFER_WRITE), COMPUTE);
            commands.bind(&pipeline, &bindings, &[], &Ceiling { count: beams });
            commands.dispatch(beams.div_ceil(GROUP_SIZE));
        });
        recorder.submit(&[], &[done.at(run, vk::PipelineStageFlags2::ALL_COMMANDS)])?;
        done.wait(run)?;
        profiler.read(0.0, &mut spans)?;
    }
    Ok(spans.iter().map(|span| span.end - span.start).collect())
}
