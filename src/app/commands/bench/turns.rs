//! Times several runs in turns, a frame or a few at a time. Whatever else slows the machine then slows them all alike.
//!
//! Where a run's memory happens to lie can make one pass a few per cent slower for as long as it lies there. So the timing
//! is in *rounds*, each of which sets the runs up anew.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::FRAMES;
use crate::app::cli::{Bench, DeviceOptions, Variant};
use crate::app::commands::open_offscreen;
use crate::app::host::offscreen::{Goal, OUTPUT_FORMAT, Offscreen};
use crate::app::host::resources::Resources;
use crate::app::scene::Playback;
use crate::app::timing::{FrameTimes, passes};
use crate::app::{interrupt, terminal};

/// Untimed frames in each round.
const WARM_UP: u32 = 4;

/// Unless `--frames` is given, timing stops this long after the start, once there have been enough turns to judge by.
const PATIENCE: Duration = Duration::from_secs(45);
const FEWEST_TURNS: usize = 10;
const FEWEST_ROUNDS: u32 = 3;
/// A round ends after this, or after three times as long as it took to set up.
const SHORTEST_ROUND: Duration = Duration::from_secs(5);

/// A GPU slows down when it is idle, so a turn lasts about this long, if that takes no more than `LONGEST_TURN` frames.
const TURN_MS: f64 = 8.0;
const LONGEST_TURN: usize = 8;
/// Two queues overlap only between the frames of one turn.
const TURN_ON_TWO_QUEUES: usize = 4;

pub struct Turns<'a> {
    pub sides: Vec<Side<'a>>,
    /// An edited shader for which one side must draw only quads. Then all do.
    pub forcing_quads: Option<&'static str>,
    pub frames_in_a_turn: usize,
    pub rounds: u32,
    /// As `--frames` gives it.
    frames: Option<u64>,
    started: Instant,
    /// How long it takes to set a round up.
    preparation: Duration,
}

pub struct Side<'a> {
    pub offscreen: Offscreen<Playback>,
    pub timed: Vec<FrameTimes>,
    options: &'a Bench,
}

impl<'a> Turns<'a> {
    /// Each side has then drawn the same moment of its scene.
    pub fn new(device: &DeviceOptions, &Bench { ref variants, frames, .. }: &'a Bench) -> Result<Self> {
        let started = Instant::now();
        let scenes = variants.iter().map(|it| it.options.load_scene()).collect::<Result<Vec<_>>>()?;
        // They share one device. A software driver gives each device its own threads, and those can be luckier than another's.
        let gpu = DeviceOptions { second_queue: variants.iter().any(|it| it.second_queue), ..device.clone() }.open()?;
        let sides = variants.iter().zip(scenes).map(|(Variant { second_queue, options }, scene)| {
            let mut offscreen = open_offscreen(&gpu, scene, options.scene.start, &options.draw, Goal::Timings)?;
            offscreen.frames.use_second_queue(&mut offscreen.resources, *second_queue)?;
            Ok(Side { offscreen, timed: Vec::new(), options })
        });
        let sides = sides.collect::<Result<Vec<_>>>()?;
        let forcing_quads = sides.iter().find_map(|side| side.offscreen.shaders.forcing_quads());
        let mut turns =
            Self { sides, forcing_quads, frames_in_a_turn: 1, rounds: 0, frames, started, preparation: Duration::ZERO };

        let frame_ms = turns.prepare()?;
        turns.preparation = started.elapsed();
        let overlaps = turns.sides.iter().any(|side| side.offscreen.frames.has_two_queues());
        let least = if overlaps { TURN_ON_TWO_QUEUES } else { 1 };
        turns.frames_in_a_turn = ((TURN_MS / frame_ms) as usize).clamp(least, LONGEST_TURN);
        Ok(turns)
    }

    /// Skips ahead, and warms up. Returns the time of the quickest frame.
    fn prepare(&mut self) -> Result<f64> {
        let mut quickest = f64::INFINITY;
        for side in &mut self.sides {
            let world = &mut side.offscreen.resources.world;
            world.beams.allow_tiles(self.forcing_quads.is_none());
            let progress = terminal::progress(world.scene.steps_until(side.options.time), "steps");
            side.offscreen.skip_toward(side.options.time, 0, &progress)?;
            for _ in 0..WARM_UP {
                quickest = side.take_turn(1)?.iter().map(FrameTimes::frame_ms).fold(quickest, f64::min);
            }
        }
        Ok(quickest)
    }

    /// An interrupt ends it early, and the frames so far count.
    fn time_round(&mut self) -> Result<()> {
        interrupt::defer();
        self.rounds += 1;
        let end = Instant::now() + SHORTEST_ROUND.max(3 * self.preparation);
        let whole_turns = FRAMES - FRAMES % self.frames_in_a_turn as u64;
        let frames = self.frames.unwrap_or(whole_turns) as usize;
        let progress = terminal::progress(frames as u64, "frames");
        for (turn, done) in (0..frames).step_by(self.frames_in_a_turn).enumerate() {
            let length = self.frames_in_a_turn.min(frames - done);
            // The Thue-Morse order, AB BA BA AB and so on, is fair to both, and falls in step with nothing that repeats.
            let mut order = Vec::from_iter(&mut self.sides);
            if turn.count_ones() % 2 == 1 {
                order.reverse();
            }
            for side in order {
                let timed = side.take_turn(length)?;
                side.timed.extend(timed);
            }
            progress.inc(length as u64);
            if self.must_stop(Duration::ZERO) || (self.frames.is_none() && Instant::now() > end) {
                break;
            }
        }
        Ok(())
    }

    fn must_stop(&self, ahead: Duration) -> bool {
        let has_enough = self.sides[0].timed.len() >= FEWEST_TURNS * self.frames_in_a_turn;
        interrupt::is_pending() || (self.frames.is_none() && has_enough && self.started.elapsed() + ahead > PATIENCE)
    }

    /// Prepares the same frames again, since a scene that ran on would show something else. Returns false if it is time to stop.
    fn start_again(&mut self) -> Result<bool> {
        if self.frames.is_some() || self.must_stop(self.preparation.mul_f64(1.5)) {
            return Ok(false);
        }
        let started = Instant::now();
        for Side { offscreen, options, .. } in &mut self.sides {
            let (scene, draw) = (offscreen.resources.world.scene.clone(), &options.draw);
            let (shaders, start) = (&offscreen.shaders, options.scene.start);
            offscreen.resources =
                Resources::of_scene(shaders, scene, start, draw.size, draw.small_beams, Some(OUTPUT_FORMAT))?;
        }
        self.prepare()?;
        self.preparation = started.elapsed();
        Ok(true)
    }

    /// Times rounds until it is time to stop, or `is_enough`, which is asked after each.
    pub fn time_until(&mut self, mut is_enough: impl FnMut(&Self) -> bool) -> Result<()> {
        self.time_round()?;
        while !(is_enough(self) && self.rounds >= FEWEST_ROUNDS) && self.start_again()? {
            self.time_round()?;
        }
        Ok(())
    }

    /// Each side, with its timed frames as its history.
    pub fn into_timed(self) -> Vec<Offscreen<Playback>> {
        let with_history = |Side { mut offscreen, timed, .. }| {
            offscreen.frames.history.frames = timed.into();
            offscreen
        };
        self.sides.into_iter().map(with_history).collect()
    }
}

impl Side<'_> {
    /// From an idle GPU to an idle GPU.
    fn take_turn(&mut self, frames: usize) -> Result<Vec<FrameTimes>> {
        (0..frames).try_for_each(|_| self.offscreen.draw(1, 0.0, None))?;
        let submitted = Instant::now();
        self.offscreen.finish()?;
        let mut timed = Vec::from_iter(self.offscreen.frames.history.frames.drain(..));
        if let Some(last) = timed.last_mut() {
            last.lap(passes::WAIT, last.end + submitted.elapsed().as_secs_f64() * 1e3);
        }
        Ok(timed)
    }
}
