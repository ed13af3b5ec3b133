//! When an emitter's beams are born. Each answer comes from the step's number alone, in float64,
//! so nothing drifts however long the clock has run. Times here are in steps.

use std::ops::Range;

use super::Emitter;

/// Times that are closer than this are a tie, however they round.
const SLACK: f64 = 1e-6;

/// Beams of one emitter that are born at even intervals within one step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Births {
    pub count: u32,
    /// The time of the first, as a fraction of the step.
    pub first: f64,
    /// From one to the next. It is zero for a burst that does not ripple.
    pub spacing: f64,
    /// The first one's place in its burst, and the size of that. A stream's beam is a burst of one.
    pub first_place: u32,
    pub places: u32,
}

/// Ticks at even intervals: the beams of a stream, those of one burst, or the bursts themselves.
#[derive(Clone, Copy)]
struct Series {
    first: f64,
    /// Ticks in a step. It is infinite where they all come at once.
    rate: f64,
    count: u64,
}

/// A series of beams, and those of them that this step has yet to fire.
struct Due {
    series: Series,
    ticks: Range<u64>,
    places: u32,
}

/// The births of one step, in the order of their times, which is that of their ids.
pub fn births(emitter: &Emitter, step: u64, step_rate: f64) -> impl Iterator<Item = Births> {
    let stop = emitter.stop.map_or(f64::MAX, |stop| stop * step_rate);
    let [start, end] = [step, step + 1].map(|boundary| (boundary as f64).min(stop));
    let first = emitter.start * step_rate;

    let bursts = match emitter.burst_interval {
        Some(interval) => Series { first, rate: 1.0 / (interval * step_rate), count: u64::MAX },
        None => Series { first, rate: f64::INFINITY, count: 1 },
    };
    let beams_of = |burst: u64| {
        let rate = 1.0 / (emitter.burst_spacing * step_rate);
        let series = Series { first: bursts.time_of(burst), rate, count: emitter.burst.into() };
        // The series of bursts alone says in which step one begins, so that no tie is settled twice.
        let at_once = if rate.is_finite() { series.count.min(1) } else { series.count };
        let before = |time: f64| if burst < bursts.before(time) { series.before(time).max(at_once) } else { 0 };
        Due { series, ticks: before(start)..before(end), places: emitter.burst }
    };
    // One that is already over has no beams due, so listing it does no harm.
    let under_way = bursts.before(start - emitter.ripple() * step_rate).saturating_sub(1)..bursts.before(end);
    let mut all: Vec<Due> = under_way.map(beams_of).collect();
    let stream = Series { first, rate: emitter.rate / step_rate, count: u64::MAX };
    all.push(Due { series: stream, ticks: stream.before(start)..stream.before(end), places: 1 });

    std::iter::from_fn(move || {
        // At a tie the older burst goes first, and the stream last.
        all.retain(|due| !due.ticks.is_empty());
        let is_sooner = |a: &Due, b: &Due| a.series.before(b.next_time()) > a.ticks.start;
        let soonest =
            (0..all.len()).reduce(|best, other| if is_sooner(&all[other], &all[best]) { other } else { best })?;

        // It runs on until another is due.
        let others = all.iter().enumerate().filter(|&(index, _)| index != soonest);
        let until = others.map(|(_, other)| other.next_time()).fold(end, f64::min);
        let Due { series, ticks, places } = &mut all[soonest];
        let last =
            if series.rate.is_finite() { series.before(until).clamp(ticks.start + 1, ticks.end) } else { ticks.end };
        let (first_tick, count) = (ticks.start, (last - ticks.start) as u32);
        ticks.start = last;
        Some(Births {
            count,
            first: (series.time_of(first_tick) - step as f64).clamp(0.0, 1.0),
            spacing: if count > 1 { 1.0 / series.rate } else { 0.0 },
            first_place: (first_tick % u64::from(*places)) as u32,
            places: *places,
        })
    })
}

impl Series {
    fn time_of(self, tick: u64) -> f64 {
        self.first + tick as f64 / self.rate
    }

    /// How many ticks come before `time`. One that ties with it does not.
    fn before(self, time: f64) -> u64 {
        let since = time - self.first;
        if since <= SLACK || self.rate == 0.0 {
            return 0;
        }
        ((since * self.rate - SLACK).ceil().max(1.0) as u64).min(self.count)
    }
}

impl Due {
    fn next_time(&self) -> f64 {
        self.series.time_of(self.ticks.start)
    }
}
