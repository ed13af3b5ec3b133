//! The command `simulate`: the simulation alone, and what became of its beams.

use std::path::Path;

use anyhow::{Result, ensure};
use glam::{DVec3, Vec3};
use homing_beams::{Beam, Config, Counts, Event, EventKind, Hit};
use serde::Serialize;

use crate::app::cli::{DeviceOptions, Simulate};
use crate::app::host::frame::Frames;
use crate::app::host::resources::Resources;
use crate::app::host::shader_folder::ShaderFolder;
use crate::app::host::shaders::Shaders;
use crate::app::output::{self, as_cell};
use crate::app::scene::{MOST_STEPS_PER_FRAME, PathPoint, Playback, Scene};
use crate::app::{follow, terminal};

const EVENTS: [EventKind; 4] = [EventKind::Hit, EventKind::Bounce, EventKind::Pass, EventKind::Expire];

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
    let scene = options.scene.load_for(options.time, &[])?;
    let files = [&options.beams, &options.hits, &options.events, &options.path, &options.json].map(Option::as_deref);
    output::check(Some(&options.scene.scene), &scene, files)?;
    let mut shader_folder = ShaderFolder::new(options.shaders.as_deref())?;

    let gpu = device.open()?;
    let mut remaining = scene.steps_until(options.time);
    // Nothing is drawn that a second frame could overlap, so each is finished before the next.
    let config = Config::default().frames_in_flight(1);
    let config = if options.hits.is_some() { config } else { config.hit_capacity(0) };
    let is_logged = options.hits.is_some() || options.events.is_some() || options.follow.is_some();
    let steps_per_frame = if is_logged { steps_to_log(&scene, options.events.is_some()) } else { MOST_STEPS_PER_FRAME };
    let mut resources =
        Resources::undrawn(&gpu, Playback::new(scene, options.scene.start, config, |it| gpu.create_beams(it))?);
    options.follow.iter().try_for_each(|name| resources.world.follow(name))?;
    options.events.iter().try_for_each(|_| resources.world.ask_for(&EVENTS))?;
    shader_folder.load_changes(&mut Shaders::new(&gpu), &mut resources.world.beams, Err)?;
    let mut frames = Frames::new(&gpu, device.second_queue, false)?;
    let mut run_frame = |resources: &mut Resources<Playback>, steps: u64| {
        frames.begin(resources)?;
        frames.submit(resources, steps as u32, None)?;
        frames.finish(resources)
    };

    let progress = terminal::progress(remaining, "steps");
    while let steps @ 1.. = remaining.min(steps_per_frame.into()) {
        run_frame(&mut resources, steps)?;
        remaining -= steps;
        progress.inc(steps);
    }
    drop(progress);

    if let Some(path) = &options.beams {
        resources.world.beams.request_readback();
        run_frame(&mut resources, 0)?;
        write_beams(path, &resources.world)?;
    }
    if let Some(path) = &options.hits {
        write_hits(path, &mut resources.world)?;
    }
    options.events.iter().try_for_each(|path| write_events(path, &mut resources.world))?;
    options.path.iter().try_for_each(|path| write_path(path, &resources.world))?;
    if let Some((name, fate)) = options.follow.as_ref().zip(follow::fate(&resources.world)) {
        log::info!("{name} {fate}");
    }
    output::print_beside(files, &write_counts(options.json.as_deref(), &resources.world)?)
}

/// The steps that a frame may hold if its hits or a path are logged. The log has room for every beam that is born in them.
fn steps_to_log(scene: &Scene, with_events: bool) -> u32 {
    // Any beam that is in flight can have many of those.
    if with_events && scene.emitters.iter().any(|it| it.bounces > 0 || !it.passes.is_empty()) {
        return 1;
    }
    let births: u64 = scene.emitters.iter().map(|emitter| emitter.most_births_within(scene.dt()) + 1).sum();
    let births = births.min(scene.capacity().into()).max(1) as u32;
    // Both are measured from where the origin is at the frame's end, which must not be far from them.
    let steps_to_1_km = 1000.0 * scene.step_rate / scene.camera.motion.velocity.length();
    (1_000_000 / births).min(steps_to_1_km as u32).clamp(1, MOST_STEPS_PER_FRAME)
}

/// Rounds to 0.1 µm. Further digits would be float32 rounding.
fn to_7_decimals(position: DVec3) -> [f64; 3] {
    ((position * 1e7).round() / 1e7).into()
}

fn write_beams(path: &Path, Playback { scene, live_beams, .. }: &Playback) -> Result<()> {
    output::write_csv(path, &["emitter", "id", "age", "x", "y", "z", "vx", "vy", "vz"], |csv| {
        live_beams.iter().try_for_each(|&(Beam { tag, id, age, velocity, .. }, position)| {
            csv.serialize((as_cell(&scene.emitters[tag as usize].name), id, age, to_7_decimals(position), velocity))
        })
    })
}

fn write_hits(path: &Path, playback: &mut Playback) -> Result<()> {
    let lost = playback.hits_lost;
    ensure!(lost == 0, "{lost} hits did not fit in this GPU's log; fire fewer beams, or leave out --hits");
    // The end of one frame's last step ties with the start of the next one's first.
    playback.hits.sort_by(|(a, _), (b, _)| a.time.total_cmp(&b.time).then((a.weapon, a.beam).cmp(&(b.weapon, b.beam))));
    output::write_csv(path, &["emitter", "id", "target", "time", "x", "y", "z"], |csv| {
        playback.hits.iter().try_for_each(|&(Hit { tag, beam, target, time, .. }, position)| {
            let emitter = as_cell(&playback.scene.emitters[tag as usize].name);
            csv.serialize((emitter, beam, as_cell(playback.name_of(target)), time, to_7_decimals(position)))
        })
    })
}

fn write_events(path: &Path, playback: &mut Playback) -> Result<()> {
    let lost = playback.events_lost;
    ensure!(lost == 0, "{lost} events did not fit in the log of one step; raise `step_rate`, or fire fewer beams");
    playback
        .events
        .sort_by(|(a, _), (b, _)| a.time.total_cmp(&b.time).then((a.weapon, a.beam).cmp(&(b.weapon, b.beam))));
    output::write_csv(path, &["emitter", "id", "kind", "target", "time", "x", "y", "z"], |csv| {
        playback.events.iter().try_for_each(|&(Event { tag, beam, kind, target, time, .. }, position)| {
            let emitter = as_cell(&playback.scene.emitters[tag as usize].name);
            let (kind, target) = (format!("{kind:?}").to_lowercase(), target.map(|it| as_cell(playback.name_of(it))));
            csv.serialize((emitter, beam, kind, target, time, to_7_decimals(position)))
        })
    })
}

fn write_path(file: &Path, playback: &Playback) -> Result<()> {
    output::write_csv(
        file,
        &["time", "x", "y", "z", "vx", "vy", "vz", "ax", "ay", "az", "age", "target", "state"],
        |csv| {
            playback.followed.iter().flat_map(|it| &it.path).try_for_each(
                |&PathPoint { beam, time, position, steering, state, .. }| {
                    let steering = Vec3::AXES.map(|axis| steering.map(|it| it.dot(axis)));
                    let target = beam.target.map(|target| as_cell(playback.name_of(target)));
                    csv.serialize((time, to_7_decimals(position), beam.velocity, steering, beam.age, target, state))
                },
            )
        },
    )
}

/// Returns them as a table too.
fn write_counts(json: Option<&Path>, playback: &Playback) -> Result<String> {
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

    let mut rows = vec![["emitter"].iter().chain(&terminal::COUNT_NAMES).map(|name| name.to_string()).collect()];
    for (name, counts) in named() {
        let values = terminal::count_values(counts).map(|it| it.to_string());
        rows.push([name.replace(char::is_control, " ")].into_iter().chain(values).collect());
    }
    Ok(terminal::table(&rows))
}
