//! The command `simulate`: the simulation alone, and what became of its beams.

use std::path::Path;

use anyhow::Result;
use glam::Vec3;
use serde::Serialize;

use super::cli::{DeviceOptions, Simulate};
use super::frame::Frames;
use super::output::{self, as_cell};
use super::resources::{Purpose, SceneResources};
use crate::beams::Counts;
use crate::beams::shared::StoredBeam;
use crate::gpu::{Buffer, Pipelines, Recorder};
use crate::scene::Scene;

struct Hit {
    time: f64,
    emitter: usize,
    id: u64,
    target: usize,
    position: Vec3,
}

#[derive(Serialize)]
struct Report<'a> {
    emitters: Vec<Named<'a>>,
}

#[derive(Serialize)]
struct Named<'a> {
    name: &'a str,
    #[serde(flatten)]
    counts: Counts,
}

pub fn run(device: &DeviceOptions, options: &Simulate) -> Result<()> {
    let scene = options.scene.load_for(options.time)?;
    output::check(&options.scene.scene, [&options.beams, &options.hits, &options.json].map(Option::as_deref))?;

    let gpu = device.open()?;
    let steps = scene.steps_until(options.time);
    let log_hits = options.hits.is_some();
    let mut resources =
        SceneResources::new(&Pipelines::new(&gpu), scene, options.scene.start, Purpose::Simulate { log_hits })?;
    let mut frames = Frames::new(&gpu, device.second_queue, false)?;
    let mut hits = run_steps(&mut frames, &mut resources, steps, log_hits)?;

    if let Some(path) = &options.beams {
        let buffer =
            Buffer::readback(&gpu, "beam readback", resources.simulation.alive() as usize * size_of::<StoredBeam>())?;
        Recorder::run_once(&gpu, "read beams", frames.compute_queue, |commands| {
            resources.simulation.record_readback(commands, &buffer)
        })?;
        write_beams(path, &resources, buffer.read().to_vec())?;
    }
    if let Some(path) = &options.hits {
        write_hits(path, &resources.scene, &mut hits)?;
    }
    let named = resources.scene.emitters.iter().zip(resources.simulation.counts());
    let report = Report { emitters: named.map(|(emitter, &counts)| Named { name: &emitter.name, counts }).collect() };
    if let Some(path) = &options.json {
        output::write_json(path, &report)?;
    }

    let mut rows = vec![["emitter"].iter().chain(&Counts::NAMES).map(|name| name.to_string()).collect()];
    for Named { name, counts } in report.emitters {
        rows.push(
            [name.replace(char::is_control, " ")].into_iter().chain(counts.values().map(|it| it.to_string())).collect(),
        );
    }
    output::print(&output::table(&rows))
}

fn run_steps(
    frames: &mut Frames,
    resources: &mut SceneResources,
    mut remaining: u64,
    log_hits: bool,
) -> Result<Vec<Hit>> {
    let progress = output::progress(remaining, "steps");
    let mut hits = Vec::new();
    while remaining > 0 {
        let (first, steps) =
            (resources.simulation.next_step(), remaining.min(resources.simulation.steps_per_frame().into()));
        let slot = frames.begin(resources)?;
        frames.submit(resources, steps as u32, None)?;
        // There is one hit log, so it is emptied before the next frame runs.
        if log_hits {
            frames.finish(resources)?;
            hits.extend(resources.simulation.hits(slot).iter().map(|hit| Hit {
                time: ((first + hit.route.step_in_frame()) as f64 + f64::from(hit.fraction))
                    / resources.scene.step_rate,
                emitter: hit.route.emitter(),
                id: resources.simulation.counts()[hit.route.emitter()].whole_id(hit.id),
                target: hit.route.target(),
                position: hit.position,
            }));
        }
        remaining -= steps;
        progress.inc(steps);
    }
    frames.finish(resources)?;
    Ok(hits)
}

fn write_beams(path: &Path, resources: &SceneResources, mut beams: Vec<StoredBeam>) -> Result<()> {
    let id = |beam: &StoredBeam| resources.simulation.counts()[beam.route.emitter()].whole_id(beam.id);
    beams.sort_unstable_by_key(|beam| (beam.route.emitter(), id(beam)));
    output::write_csv(path, &["emitter", "id", "age", "x", "y", "z", "vx", "vy", "vz"], |csv| {
        beams.iter().try_for_each(|beam| {
            let name = as_cell(&resources.scene.emitters[beam.route.emitter()].name);
            let ([position @ .., steps], [velocity @ .., _]) = (beam.position_age, beam.velocity_lifetime);
            let age = (f64::from(steps) * resources.scene.dt()) as f32;
            csv.serialize((name, id(beam), age, position, velocity))
        })
    })
}

fn write_hits(path: &Path, scene: &Scene, hits: &mut [Hit]) -> Result<()> {
    hits.sort_unstable_by(|a, b| a.time.total_cmp(&b.time).then((a.emitter, a.id).cmp(&(b.emitter, b.id))));
    output::write_csv(path, &["emitter", "id", "target", "time", "x", "y", "z"], |csv| {
        hits.iter().try_for_each(|hit| {
            let (emitter, target) = (&scene.emitters[hit.emitter].name, &scene.targets[hit.target].name);
            csv.serialize((as_cell(emitter), hit.id, as_cell(target), hit.time, hit.position.to_array()))
        })
    })
}
