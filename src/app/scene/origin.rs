//! The floating origin. A float32 is only precise near zero, so the GPU measures every position from
//! a point near the camera, and that point follows the camera through the scene.

use std::f64::consts::TAU;

use glam::DVec3;

use super::{Emitter, Scene};

/// The origin moves by multiples of this many metres. Taking one off a nearby position rounds nothing.
const STRIDE: f64 = 32.0;

/// The farthest that the origin goes from the camera to meet an emitter, in metres.
const REACH: f64 = 4096.0;

/// Where the origin starts: at the emitter that is nearest to the camera or to what that looks at.
/// It moves with the scene, so a scene that is put elsewhere gives the GPU the same numbers.
pub fn anchor(scene: &Scene) -> DVec3 {
    let (eye, look_at) = (scene.camera.motion.position, scene.camera.look_at);
    let ways = scene.emitters.iter().flat_map(|it| [eye, look_at].map(|from| (from, it.motion.position - from)));
    // In whole metres, so that rounding does not decide between two that are equally near.
    let nearest = ways.min_by_key(|(_, way)| way.length().round() as u64);
    nearest.map_or(eye, |(from, way)| from + way.clamp_length_max(REACH))
}

/// How far the origin has come from its anchor.
pub fn travel(scene: &Scene, seconds: f64) -> DVec3 {
    (scene.camera.motion.travel(seconds) / STRIDE).round() * STRIDE
}

/// A warning, if rounding will spoil the flight of a beam that is born this far from the origin.
pub fn too_far(scene: &Scene, emitter: &Emitter, muzzle: DVec3) -> Option<String> {
    // A beam with a target usually hits it early, however long it may live.
    let seconds = emitter.lifetime.max.min(if emitter.targets.is_empty() { f64::MAX } else { 10.0 });
    let camera = scene.camera.motion;
    let swing = camera
        .sway
        .map_or(DVec3::ZERO, |it| it.amplitude.0.abs() * (TAU * seconds / it.period.0).min(DVec3::splat(2.0)));
    let speed = if emitter.speed.min > 0.0 { emitter.speed.min } else { 0.01 * emitter.speed.max };
    let last = muzzle + (emitter.inherit * emitter.motion.velocity - camera.velocity) * seconds;
    let distance = ((muzzle.abs().max(last.abs()) + swing).max_element() + emitter.radius + speed * seconds) as f32;

    // Each step can be out by half the gap between two floats. This is that in m/s.
    let error = (f64::from(distance.next_up() - distance) / 2.0 * scene.step_rate).min(speed);
    (error > 0.01 * speed && error * seconds > 0.002).then(|| {
        format!(
            "its beams get too far from the camera for float32 to hold a step's movement, so their speed may be \
             wrong by {:.0}%; keep the camera or its `look_at` nearer, or lower `step_rate`",
            100.0 * error / speed
        )
    })
}
