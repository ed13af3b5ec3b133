//! What is fixed for the life of a [`Beams`](super::Beams).

use ash::vk;

use super::SmallBeams;
use super::shared::{HitMotion, Instance};
use crate::Result;
use crate::error::check;
use crate::settings::settings;

const MAX_IMPACTS: u32 = 1024;

settings! {
    /// How much room there is, and how time passes. None of it can change later.
    pub struct Config {
        /// How many beams can be alive at once. Births past it are dropped, and counted. The limit is the
        /// device's `maxStorageBufferRange` / 32, which is 4,194,304 or more. A beam takes 120 bytes, and 36 more for each
        /// frame in flight. A renderer that draws [`SmallBeams`] by tiles takes 72 for each of the first 1,048,576.
        capacity: u32 = 16_384,
        /// Steps in a second, from 1 to 10,000.
        step_rate: f64 = 60.0,
        /// How many of your frames can be unfinished at once, from 1 to 4.
        frames_in_flight: u32 = 2,
        /// How many hits one frame can report. By default there is no cap: the log grows, in
        /// [`Beams::cmd_simulate`](crate::Beams::cmd_simulate), until every beam of a frame could hit. With any other
        /// number it is allocated once, and [`Report::hits_lost`](crate::Report::hits_lost) counts the rest.
        /// A hit takes 68 bytes for each frame in flight.
        hit_capacity: u32 = u32::MAX,
        /// How many [`Event`](crate::Event)s one frame can report, each in as many bytes as a hit. By default the log grows
        /// to the most that the frame could have. Where that is over a million, it grows to the largest of a million,
        /// four for each beam, and twice the most that a frame has had. With any other number it is allocated once.
        /// [`Report::events_lost`](crate::Report::events_lost) counts the rest.
        event_capacity: u32 = u32::MAX,
        /// How many trails can show at once, up to 32,768. With two frames in flight, one takes from 11 kB in a large
        /// pool to 32 kB in a small one.
        /// If more beams want one, they are thinned out; see [`Counts::trails_lost`](crate::Counts::trails_lost).
        trails: u32 = 1024,
        /// How many impacts can show at once, up to 1,024, with the beams that sink into what they hit.
        /// If more hits want one, they are thinned out; see [`Counts::impacts_lost`](crate::Counts::impacts_lost).
        impacts: u32 = 256,
        /// The most sparks that a weapon's impact can have, up to 255.
        sparks: u32 = 32,
        /// For the random numbers. On one GPU and driver, the same seed and calls give the same paths.
        seed: u64 = 0,
        /// The number of the first step. Step *n* begins at the time *n* / `step_rate`.
        first_step: u64 = 0,
        /// How small beams are drawn.
        small_beams: SmallBeams = SmallBeams::Auto,
        /// Whether to time each pass on the GPU. See [`Timing`](crate::Timing).
        timings: bool = false,
        /// Whether to name objects and label passes. The instance must then have `VK_EXT_debug_utils`.
        debug_names: bool = false,
        /// Your pipeline cache, for [`Beams::new`](crate::Beams::new) and [`Renderer::new`](crate::Renderer::new) to build their pipelines with.
        pipeline_cache: vk::PipelineCache = vk::PipelineCache::null(),
    }
}

impl Config {
    pub(super) fn check(&self, limits: &vk::PhysicalDeviceLimits) -> Result<()> {
        let fit = |bytes: usize| limits.max_storage_buffer_range / bytes as u32;
        // No array of beams has larger elements than the instances, and no array of hits than their motions.
        check("capacity", &[self.capacity], 0..=fit(size_of::<Instance>()))?;
        let entries = fit(size_of::<HitMotion>());
        check("hit_capacity", self.hit_cap().as_slice(), 0..=entries)?;
        check("event_capacity", self.event_cap().as_slice(), 0..=entries - self.hit_cap().unwrap_or(0))?;
        check("step_rate", &[self.step_rate], 1.0..=10_000.0)?;
        check("frames_in_flight", &[self.frames_in_flight], 1..=4)?;
        check("trails", &[self.trails], 0..=32_768)?;
        check("impacts", &[self.impacts], 0..=MAX_IMPACTS)?;
        check("sparks", &[self.sparks], 0..=255)?;
        check("first_step", &[self.first_step], 0..=1 << 52)
    }

    /// The length of a step, in seconds.
    pub(super) fn dt(&self) -> f64 {
        1.0 / self.step_rate
    }

    pub(super) fn hit_cap(&self) -> Option<u32> {
        (self.hit_capacity < u32::MAX).then_some(self.hit_capacity)
    }

    pub(super) fn event_cap(&self) -> Option<u32> {
        (self.event_capacity < u32::MAX).then_some(self.event_capacity)
    }

    pub(super) fn trail_entries(&self) -> u32 {
        table_for(self.trails)
    }

    pub(super) fn impact_entries(&self) -> u32 {
        table_for(self.impacts)
    }

    /// The room for all the trails' segments. Most trails need far fewer than their part, and leave it to the rest.
    pub(super) fn trail_segments(&self) -> u32 {
        131_072.clamp(64 * self.trail_entries(), 256 * self.trail_entries())
    }

    /// One of something for each frame in flight.
    pub(super) fn per_frame<T>(&self, create: impl FnMut(usize) -> Result<T>) -> Result<Vec<T>> {
        (0..self.frames_in_flight as usize).map(create).collect()
    }
}

/// The size of a pool's hash table. How many beams a share covers varies by chance, by about the root of the room.
/// With six times that to spare, and an eighth, each of them soon finds a free entry.
fn table_for(room: u32) -> u32 {
    if room > 0 { room + room / 8 + 6 * room.isqrt() + 8 } else { 0 }
}
