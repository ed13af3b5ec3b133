//! The command `suite`: a fixed set of crowds, each drawn both ways and on one queue and two.

use std::path::Path;
use std::rc::Rc;
use std::time::Instant;

use anyhow::Result;
use homing_beams::{SmallBeams, Technique};

use crate::app::cli::{DeviceOptions, Suite};
use crate::app::host::Gpu;
use crate::app::host::offscreen::{Goal, Offscreen};
use crate::app::scene::{self, Playback, Scene};
use crate::app::{interrupt, is_out_of_memory, output, terminal};

const COUNTS: [u32; 4] = [10_000, 100_000, 1_000_000, 10_000_000];
/// A beam's width and length, in pixels.
const DOT: [f64; 2] = [0.8, 0.8];
const STREAK: [f64; 2] = [4.6, 13.7];
const WAYS: [(&str, SmallBeams); 2] = [("quads", SmallBeams::Quads), ("compute", SmallBeams::Compute)];

/// Untimed frames. A crowd's are all alike after these.
const WARM_UP: u32 = 3;
const FEWEST_FRAMES: u32 = 3;
/// The beams would drift out of their ball in many more.
const MOST_FRAMES: u32 = 1000;
/// Windows resets a GPU that takes two seconds over one submit, and `crossed` can take three times as long as `exact`.
const LONGEST_FRAME_SECONDS: f64 = 0.6;

#[derive(Clone, Copy)]
struct Crowd {
    count: u32,
    pixels: [f64; 2],
    technique: Technique,
}

/// A crowd's frame times in seconds, on one queue and then on two, or why there are none.
type Outcome = Result<Vec<f64>, &'static str>;

pub fn run(device: &DeviceOptions, options: &Suite) -> Result<()> {
    let gpu = device.open()?;
    let queues: &[&str] = if gpu.compute.is_some() { &["one queue", "two queues"] } else { &["one queue"] };
    let others = Technique::ALL.iter().filter(|&&it| it != Technique::Exact);
    let rows = 2 * COUNTS.len() + others.clone().count();
    // A third of the time goes on setting the crowds up.
    let seconds = options.duration / 1.5 / (rows * WAYS.len() * queues.len()) as f64;

    // An interrupt ends the run early, and the rows so far are printed.
    interrupt::defer();
    let progress = terminal::progress((rows * WAYS.len()) as u64, "crowds");
    let mut table: Vec<(Crowd, Vec<Outcome>)> = Vec::new();
    let mut add_row = |crowd: Crowd| -> Result<bool> {
        let smaller = table.iter().rfind(|(it, _)| it.pixels == crowd.pixels && it.count < crowd.count);
        let outcomes = WAYS.iter().enumerate().map(|(column, &(_, way))| {
            progress.inc(1);
            // At worst, the time grows in step with the crowd.
            let expected = |(it, outcomes): &(Crowd, Vec<Outcome>)| {
                Ok(outcomes[column].as_ref().map_err(|&why| why)?[0] * f64::from(crowd.count / it.count))
            };
            match smaller.map_or(Ok(0.0), expected) {
                _ if interrupt::is_pending() => Ok(Err("stopped")),
                Ok(expected) if expected > (options.duration / 60.0).min(longest_frame(&gpu)) => Ok(Err("too slow")),
                Ok(_) => measure(&gpu, crowd, way, options, seconds),
                Err(why) => Ok(Err(why)),
            }
        });
        let outcomes = outcomes.collect::<Result<Vec<_>>>()?;
        let is_whole = outcomes.iter().all(Result::is_ok);
        table.push((crowd, outcomes));
        Ok(is_whole)
    };

    // The other techniques get the largest crowd of streaks, up to a million, that `exact` managed both ways.
    let mut managed = COUNTS[0];
    for (pixels, count) in [DOT, STREAK].into_iter().flat_map(|pixels| COUNTS.map(|count| (pixels, count))) {
        if add_row(Crowd { count, pixels, technique: Technique::Exact })? && pixels == STREAK {
            managed = count.min(1_000_000);
        }
    }
    for &technique in others {
        add_row(Crowd { count: managed, pixels: STREAK, technique })?;
    }
    drop(progress);
    output::print(&to_markdown(&gpu, options, queues, &table))
}

fn longest_frame(gpu: &Gpu) -> f64 {
    if gpu.adapter.is_software() { f64::INFINITY } else { LONGEST_FRAME_SECONDS }
}

fn measure(gpu: &Rc<Gpu>, crowd: Crowd, way: SmallBeams, options: &Suite, seconds: f64) -> Result<Outcome> {
    if crowd.count > gpu.most_beams() {
        return Ok(Err("no room"));
    }
    let time_queues = || {
        let mut offscreen =
            Offscreen::of_scene(gpu, crowd.scene(options.size.height)?, 0.0, options.size, way, Goal::Timings)?;
        let queues = [false].into_iter().chain(gpu.compute.map(|_| true));
        queues.map(|second_queue| time_frames(&mut offscreen, second_queue, seconds)).collect()
    };
    match time_queues() {
        Err(error) if is_out_of_memory(&error) => Ok(Err("no room")),
        times => times.map(Ok),
    }
}

/// The mean, from an idle GPU to an idle GPU.
fn time_frames(offscreen: &mut Offscreen<Playback>, second_queue: bool, seconds: f64) -> Result<f64> {
    offscreen.frames.use_second_queue(&mut offscreen.resources, second_queue)?;
    (0..WARM_UP).try_for_each(|_| offscreen.draw(1, 0.0, None))?;
    offscreen.finish()?;

    let (start, mut frames) = (Instant::now(), 0);
    while frames < FEWEST_FRAMES || (frames < MOST_FRAMES && start.elapsed().as_secs_f64() < seconds) {
        offscreen.draw(1, 0.0, None)?;
        frames += 1;
    }
    offscreen.finish()?;
    Ok(start.elapsed().as_secs_f64() / f64::from(frames))
}

impl Crowd {
    /// A ball of homing beams, as high as the picture, round a solid that hides some of them.
    fn scene(self, height: u32) -> Result<Scene> {
        let metres_per_pixel = 2.0 * 1000.0 * 15.0_f64.to_radians().tan() / f64::from(height);
        let (count, technique, [width, length]) =
            (self.count, self.technique.name(), self.pixels.map(|it| it * metres_per_pixel));
        let text = format!(
            r#"capacity = {count}
            camera = {{ position = [0, 0, 1000], look_at = [0, 0, 0], fov = 30 }}
            [[target]]
            name = "solid"
            radius = 40
            [[target]]
            name = "prey"
            position = [0, 0, -200]
            radius = 1
            sway = {{ amplitude = 50, period = [3, 4, 5] }}
            [[emitter]]
            name = "crowd"
            technique = "{technique}"
            burst = {count}
            radius = 260
            direction = [0, 0, 1]
            spread = 180
            speed = [1, 2]
            lifetime = 1000
            width = {width}
            length = {length}
            color = [0.02, 0.05, 0.1]
            target = "prey"
            homing = {{ law = "intercept" }}"#
        );
        scene::parse(&text, Path::new("the suite's scene"))
    }
}

fn to_markdown(gpu: &Gpu, options: &Suite, queues: &[&str], table: &[(Crowd, Vec<Outcome>)]) -> String {
    let (adapter, size) = (&gpu.adapter, options.size);
    let kind = if adapter.is_software() { ", **a software driver**" } else { "" };
    let mut text = format!(
        "{}, {}{kind}. Milliseconds a frame at {}x{}:\n\n",
        adapter.name, adapter.driver, size.width, size.height
    );
    let mut add_row = |cells: Vec<String>| text += &format!("| {} |\n", cells.join(" | "));

    let columns = WAYS.iter().flat_map(|(way, _)| queues.iter().map(move |queues| format!("{way}, {queues}")));
    let header: Vec<String> = ["beams", "pixels", "technique"].map(String::from).into_iter().chain(columns).collect();
    let rule =
        (0..header.len()).map(|column| if matches!(column, 1 | 2) { "---" } else { "---:" }.to_owned()).collect();
    add_row(header);
    add_row(rule);
    for (Crowd { count, pixels: [width, length], technique }, outcomes) in table {
        let cell = |outcome: &Outcome, queue: usize| match outcome {
            Ok(seconds) => format!("{:.2}", 1e3 * seconds[queue]),
            Err(why) => (*why).to_owned(),
        };
        let times = outcomes.iter().flat_map(|outcome| (0..queues.len()).map(move |queue| cell(outcome, queue)));
        let count = indicatif::HumanCount((*count).into()).to_string();
        add_row(
            [count, format!("{width} by {length}"), technique.name().to_owned()].into_iter().chain(times).collect(),
        );
    }
    if queues.len() == 1 {
        text += "\nThere was no second queue to compare with.\n";
    }
    text
}
