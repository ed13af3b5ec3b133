//! The scene's emitters and targets as rows of the shaders' tables. They are written every frame,
//! so an edit to a law or a look shows at once.

use bytemuck::Zeroable;
use glam::DVec3;
use half::f16;

use super::pools::Pools;
use super::shared::{Appearance, EffectAppearance, HomingParams, TRAIL_POINTS, Target};
use crate::scene::{Emitter, Law, Scene};

/// A bit for each law that the scene uses.
pub fn laws(scene: &Scene, pools: &Pools) -> u32 {
    homing_params(scene, pools).fold(0, |laws, flight| laws | 1 << flight.law)
}

pub fn homing_params<'a>(scene: &'a Scene, pools: &'a Pools) -> impl Iterator<Item = HomingParams> + 'a {
    scene.emitters.iter().zip(&pools.trails).map(|(emitter, ring)| {
        let (law, arrival, max_acceleration, gain) = match emitter.homing.map(|homing| homing.law) {
            None => (0, 0.0, 0.0, 0.0),
            Some(Law::Acceleration { arrival, max_acceleration, intensity }) => {
                (1, arrival, max_acceleration, intensity)
            }
            Some(Law::AddVector { strength }) => (2, 0.0, 0.0, strength),
            Some(Law::Rotation { turn_rate }) => {
                let turn = (turn_rate * scene.dt()).min(180.0).to_radians();
                (3, 0.0, 0.0, 2.0 * (turn / 2.0).sin())
            }
            Some(Law::Intercept { arrival, max_acceleration }) => (4, arrival, max_acceleration.unwrap_or(1e30), 0.0),
        };
        // A trail's points span its duration, or the whole flight if that is shorter. The newest is
        // still moving and the oldest is partly faded, so two are not counted.
        let trail_steps = emitter.trail.map_or(0.0, |it| it.duration.min(emitter.lifetime.max) * scene.step_rate);
        HomingParams {
            law,
            delay: emitter.homing.map_or(0.0, |homing| homing.delay) as f32,
            arrival: arrival as f32,
            max_acceleration: max_acceleration as f32,
            gain: gain as f32,
            has_impact: emitter.impact.is_some().into(),
            first_trail: ring.start,
            trails: ring.len() as u32,
            trail_interval: ((trail_steps + 1.0) / f64::from(TRAIL_POINTS - 2)).ceil() as u32,
        }
    })
}

/// Every emitter's list of target indices, end to end.
pub fn target_lists(scene: &Scene) -> Vec<u32> {
    let index = |name: &String| scene.targets.iter().position(|target| target.name == *name).unwrap_or(0) as u32;
    scene.emitters.iter().flat_map(|emitter| &emitter.targets).map(index).collect()
}

pub fn targets(scene: &Scene, step: u64) -> impl Iterator<Item = Target> {
    scene.targets.iter().map(move |target| {
        let [start, end] = [step, step + 1].map(|step| target.motion.at(step as f64 / scene.step_rate));
        Target {
            position: start.as_vec3(),
            velocity: ((end - start) * scene.step_rate).as_vec3(),
            radius: target.radius as f32,
        }
    })
}

pub fn appearances(scene: &Scene) -> impl Iterator<Item = Appearance> {
    scene.emitters.iter().map(|emitter| {
        let light = light(scene, emitter);
        let color = light.extend(emitter.core * light.max_element());
        Appearance {
            color: color.to_array().map(|channel| f16::from_f64(channel.min(f16::MAX.into())).to_bits()),
            width: emitter.width as f32,
            rest_length: emitter.length as f32,
            stretch: emitter.stretch as f32,
            technique: emitter.technique as u32,
        }
    })
}

pub fn effect_appearances(scene: &Scene) -> impl Iterator<Item = EffectAppearance> {
    scene.emitters.iter().map(|emitter| {
        let mut look = EffectAppearance::zeroed();
        if let Some(trail) = emitter.trail {
            look.trail_color = trail.color.unwrap_or(0.5 * light(scene, emitter)).as_vec3();
            look.trail_width = trail.width.unwrap_or(0.5 * emitter.width) as f32;
            look.trail_steps = (trail.duration * scene.step_rate) as f32;
        }
        if let Some(impact) = emitter.impact {
            look.impact_color = impact.color.unwrap_or(light(scene, emitter)).as_vec3();
            look.impact_seconds = impact.duration as f32;
            look.flash = impact.flash.unwrap_or(5.0 * emitter.width) as f32;
            look.sparks = impact.sparks;
            look.spark_speed = impact.speed as f32;
        }
        look
    })
}

/// At most what a half float holds.
fn light(scene: &Scene, emitter: &Emitter) -> DVec3 {
    scene.material.light(emitter.color).min(DVec3::splat(f16::MAX.into()))
}
