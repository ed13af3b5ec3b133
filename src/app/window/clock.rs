//! Turns the time that really passed into whole steps, whatever the frame rate.

use std::time::Instant;

use crate::app::scene::MOST_STEPS_PER_FRAME;

/// After a stall the simulation makes up at most this, in seconds, and lets the rest go.
const MOST_CATCHING_UP: f64 = 0.25;

pub struct Clock {
    pub paused: bool,
    pub speed: f64,
    /// How far the picture is behind the simulation, in steps: at least 0, and under 1.
    pub lag: f64,
    step_once: bool,
    last: Option<Instant>,
}

impl Default for Clock {
    fn default() -> Self {
        Self { paused: false, speed: 1.0, lag: 0.0, step_once: false, last: None }
    }
}

impl Clock {
    /// The steps that the frame at `now` must run.
    pub fn tick(&mut self, now: Instant, step_rate: f64) -> u32 {
        let elapsed = self.last.replace(now).map_or(0.0, |last| (now - last).as_secs_f64());
        if std::mem::take(&mut self.step_once) {
            self.lag = 0.0;
            return 1;
        }
        let speed = if self.paused { 0.0 } else { self.speed };
        let owed = (elapsed.min(MOST_CATCHING_UP) * speed * step_rate - self.lag).min(MOST_STEPS_PER_FRAME.into());
        let steps = owed.ceil().max(0.0);
        self.lag = steps - owed;
        steps as u32
    }

    /// Makes the next frame run exactly one step.
    pub fn step_once(&mut self) {
        self.step_once = true;
    }

    pub fn restart(&mut self) {
        (self.lag, self.last) = (0.0, None);
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn run(clock: &mut Clock, times: impl Iterator<Item = f64>) -> Vec<u32> {
        let start = Instant::now();
        times.map(|seconds| clock.tick(start + Duration::from_secs_f64(seconds), 60.0)).collect()
    }

    #[test]
    fn the_picture_keeps_real_time_at_any_frame_rate() {
        for fps in [12, 59, 144, 1000] {
            let mut clock = Clock::default();
            let steps: u32 =
                run(&mut clock, (0..=10 * fps).map(|frame| f64::from(frame) / f64::from(fps))).iter().sum();
            assert!((f64::from(steps) - clock.lag - 600.0).abs() < 1e-6, "{fps} fps");
            assert!((0.0..1.0).contains(&clock.lag));
        }
    }

    #[test]
    fn a_minute_stopped_is_not_made_up() {
        assert_eq!(run(&mut Clock::default(), [0.0, 60.0, 60.01].into_iter()), [0, 15, 1]);
    }

    #[test]
    fn paused_it_moves_only_when_stepped() {
        let mut clock = Clock { paused: true, ..Clock::default() };
        clock.step_once();
        assert_eq!(run(&mut clock, [0.0, 0.1, 0.2].into_iter()), [1, 0, 0]);
    }
}
