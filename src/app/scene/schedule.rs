//! When an emitter's beams are born. Each answer comes from the step's number alone, in float64,
//! so nothing drifts however long the clock has run.

use super::Emitter;

/// Beams of one emitter that are born at even intervals within one step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Births {
    pub count: u32,
    /// The fraction of the first, as a fraction of the step.
    pub first: f64,
    /// From one to the next, in steps. It is zero for a burst.
    pub spacing: f64,
}

/// The births of one step, in the order of their ids.
pub fn births(emitter: &Emitter, step: u64, step_rate: f64) -> impl Iterator<Item = Births> {
    let stream_rate = emitter.rate / step_rate;
    let burst_rate = emitter.burst_interval.map(|interval| 1.0 / (interval * step_rate));
    let fraction = move |tick: u64, rate: f64| (tick as f64 / rate - step as f64).clamp(0.0, 1.0);

    let mut next = ticks_before(step as f64, stream_rate);
    let last = ticks_before((step + 1) as f64, stream_rate);
    let mut bursts = match burst_rate {
        _ if emitter.burst == 0 => 0..0,
        Some(rate) => ticks_before(step as f64, rate)..ticks_before((step + 1) as f64, rate),
        None => 0..u64::from(step == 0),
    };

    std::iter::from_fn(move || {
        // The stream runs up to the next burst, which goes before a stream beam of the same instant.
        let burst_rate = burst_rate.unwrap_or(1.0);
        let until = match bursts.is_empty() {
            true => last,
            false => ticks_before(bursts.start as f64 / burst_rate, stream_rate).min(last),
        };
        if next < until {
            let count = (until - next) as u32;
            let spacing = if count > 1 { 1.0 / stream_rate } else { 0.0 };
            let run = Births { count, first: fraction(next, stream_rate), spacing };
            next = until;
            return Some(run);
        }
        bursts.next().map(|burst| Births { count: emitter.burst, first: fraction(burst, burst_rate), spacing: 0.0 })
    })
}

/// How many of the ticks 0, 1 / rate, 2 / rate … come before `time`. The slack keeps a tick that
/// ties with `time` out, however the product rounds.
fn ticks_before(time: f64, rate: f64) -> u64 {
    let ticks = time * rate;
    if ticks > 0.0 { (ticks - 1e-6).ceil().max(1.0) as u64 } else { 0 }
}
