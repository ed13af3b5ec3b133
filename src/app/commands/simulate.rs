//! The command `simulate`: the simulation alone, and what became of its beams.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, ensure};
use homing_beams::{Beam, Config, Counts, Hit};
use serde::Serialize;

use crate::app::cli::{DeviceOptions, Simulate};
use crate::app::host::frame::Frames;
use crate::app::host::resources::SceneResources;
use crate::app::output::{self, as_cell};
use crate::app::scene::{MOST_STEPS_PER_FRAME, Playback, Scene};

#[derive(Serialize)]
struct Summary<'a> {
    emitters: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    name: &'a str,
    fired: u64,
    alive: u64,
    hit: u64,
    expired: u64,
    dropped: u64,
}

pub fn run(device: &DeviceOptions, options: &Simulate) -> Result<()> {
    let scene = options.scene.load_for(options.time)?;
    output::check(&options.scene.scene, [&options.beams, &options.hits, &options.json].map(Option::as_deref))?;

    let gpu = device.open()?;
    let mut remaining = scene.steps_until(options.time);
    let (steps_per_frame, hits) =
        if options.hits.is_some() { room_for_every_hit(&scene) } else { (MOST_STEPS_PER_FRAME, 0) };
    // Nothing is drawn that a second frame could overlap, so each is finished before the next.
    let config = Config::default().frames_in_flight(1).hit_capacity(hits);
    let mut resources = SceneResources::for_simulating(&gpu, scene, options.scene.start, config)?;
    let mut frames = Frames::new(&gpu, device.second_queue, false)?;
    let mut run_frame = |resources: &mut SceneResources, steps: u64| {
        frames.begin(resources)?;
        frames.submit(resources, steps as u32, None)?;
        frames.finish(resources)
    };

    let progress = output::progress(remaining, "steps");
    while let steps @ 1.. = remaining.min(steps_per_frame.into()) {
        run_frame(&mut resources, steps)?;
        remaining -= steps;
        progress.inc(steps);
    }
    drop(progress);

    if let Some(path) = &options.beams {
        resources.playback.beams.request_readback();
        run_frame(&mut resources, 0)?;
        let Playback { scene, report, .. } = &resources.playback;
        write_beams(path, scene, report.beams.as_deref().unwrap_or_default())?;
    }
    if let Some(path) = &options.hits {
        write_hits(path, &mut resources.playback)?;
    }
    write_counts(options.json.as_deref(), &resources.playback)
}

/// The steps that a frame may hold, and the hits that it can then have: all the beams that were
/// alive, and all that are born.
fn room_for_every_hit(scene: &Scene) -> (u32, u32) {
    let births: u64 = scene.emitters.iter().map(|emitter| emitter.most_births_within(scene.dt()) + 1).sum();
    let births = births.min(scene.capacity().into()).max(1) as u32;
    let steps = (1_000_000 / births).clamp(1, MOST_STEPS_PER_FRAME);
    (steps, scene.capacity() + births * steps)
}

fn write_beams(path: &Path, scene: &Scene, beams: &[Beam]) -> Result<()> {
    output::write_csv(path, &["emitter", "id", "age", "x", "y", "z", "vx", "vy", "vz"], |csv| {
        beams.iter().try_for_each(|&Beam { tag, id, age, position, velocity, .. }| {
            csv.serialize((as_cell(&scene.emitters[tag as usize].name), id, age, position, velocity))
        })
    })
}

fn write_hits(path: &Path, Playback { scene, targets, report, .. }: &mut Playback) -> Result<()> {
    ensure!(report.hits_lost == 0, "{} hits did not fit in the log", report.hits_lost);
    // The end of one frame's last step ties with the start of the next one's first.
    report.hits.sort_by(|a, b| a.time.total_cmp(&b.time).then((a.weapon, a.beam).cmp(&(b.weapon, b.beam))));
    let names: HashMap<_, _> = targets.iter().zip(&scene.targets).map(|(id, target)| (id, &target.name)).collect();
    output::write_csv(path, &["emitter", "id", "target", "time", "x", "y", "z"], |csv| {
        report.hits.iter().try_for_each(|&Hit { tag, beam, target, time, position, .. }| {
            csv.serialize((as_cell(&scene.emitters[tag as usize].name), beam, as_cell(names[&target]), time, position))
        })
    })
}

fn write_counts(json: Option<&Path>, playback: &Playback) -> Result<()> {
    let counts = playback.counts();
    let named = || playback.scene.emitters.iter().map(|emitter| &emitter.name).zip(&counts);
    if let Some(path) = json {
        let rows = named().map(|(name, &Counts { fired, alive, hit, expired, dropped, .. })| Row {
            name,
            fired,
            alive,
            hit,
            expired,
            dropped,
        });
        output::write_json(path, &Summary { emitters: rows.collect() })?;
    }

    let mut rows = vec![["emitter"].iter().chain(&output::COUNT_NAMES).map(|name| name.to_string()).collect()];
    for (name, counts) in named() {
        let values = output::count_values(counts).map(|it| it.to_string());
        rows.push([name.replace(char::is_control, " ")].into_iter().chain(values).collect());
    }
    output::print(&output::table(&rows))
}
