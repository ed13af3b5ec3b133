//! Ranks a step's births, as a few runs for each emitter. The work does not grow with their number.

use std::f64::consts::TAU;

use glam::{DVec3, Vec2};

use super::shared::{Launch, NO_TARGET};
use crate::scene::schedule::{self, Births};
use crate::scene::{Emitter, Scene};

/// Beams fired by hand from one emitter at one target.
#[derive(Clone, Copy, Debug)]
pub struct Volley {
    pub emitter: usize,
    pub target: usize,
    pub count: u32,
}

/// A volley of homing beams fans out by at least this, in degrees, so that they can be told apart.
const VOLLEY_SPREAD: f64 = 30.0;

pub fn most_in_a_step(scene: &Scene) -> usize {
    scene.emitters.iter().map(|emitter| schedule::most_runs_in_a_step(emitter, scene.step_rate)).sum::<usize>() + 1
}

/// Fills `launches` in emitter order, then id order, and counts them into each emitter's `fired`.
pub fn plan(scene: &Scene, step: u64, volley: Option<Volley>, fired: &mut [u64], launches: &mut Vec<Launch>) {
    launches.clear();
    let (mut births, mut first_target) = (0, 0);
    for (index, emitter) in scene.emitters.iter().enumerate() {
        let mut add = |launch: Launch| {
            launches.push(Launch {
                emitter: index as u32,
                first_id: fired[index] as u32,
                first_birth: births,
                ..launch
            });
            fired[index] += u64::from(launch.count);
            births += launch.count;
        };
        if let Some(volley) = volley.filter(|volley| volley.emitter == index) {
            add(by_hand(scene, emitter, step, volley));
        }
        let targets = emitter.targets.len() as u32;
        for run in schedule::births(emitter, step, scene.step_rate) {
            let launch = unaimed(scene, emitter, step, run);
            add(if targets > 0 { Launch { first_target, targets, ..launch } } else { launch });
        }
        first_target += targets;
    }
}

fn unaimed(scene: &Scene, emitter: &Emitter, step: u64, run: Births) -> Launch {
    let seconds = (step as f64 + run.first) / scene.step_rate;
    let sway =
        emitter.motion.sway.map_or([DVec3::ZERO; 3], |sway| [sway.amplitude, sway.angle(seconds), TAU / sway.period]);
    Launch {
        emitter: 0,
        first_id: 0,
        first_birth: 0,
        count: run.count,
        first_fraction: run.first as f32,
        spacing: run.spacing as f32,
        muzzle: emitter.motion.at(seconds).as_vec3(),
        muzzle_velocity: emitter.motion.velocity.as_vec3(),
        sway_amplitude: sway[0].as_vec3(),
        sway_angle: sway[1].as_vec3(),
        sway_rate: sway[2].as_vec3(),
        direction: emitter.direction.normalize().as_vec3(),
        cone: cone(emitter.spread),
        radius: emitter.radius as f32,
        speed: Vec2::new(emitter.speed.min as f32, emitter.speed.max as f32),
        lifetime: Vec2::new(emitter.lifetime.min as f32, emitter.lifetime.max as f32),
        first_target: NO_TARGET,
        targets: 0,
    }
}

/// Beams that do not steer are pointed at the target instead.
fn by_hand(scene: &Scene, emitter: &Emitter, step: u64, volley: Volley) -> Launch {
    let mut launch = unaimed(scene, emitter, step, Births { count: volley.count, first: 0.0, spacing: 0.0 });
    launch.first_target = volley.target as u32;
    if emitter.homing.is_some() {
        launch.cone = cone(emitter.spread.max(VOLLEY_SPREAD));
    } else {
        let target = scene.targets[volley.target].motion.at(step as f64 / scene.step_rate).as_vec3();
        launch.direction = (target - launch.muzzle).normalize_or(launch.direction);
    }
    launch
}

fn cone(spread: f64) -> f32 {
    (1.0 - spread.to_radians().cos()) as f32
}
