//! An emitter, in the library's terms: its weapon, and its volleys.

use std::f64::consts::TAU;

use glam::DVec3;
use half::f16;
use homing_beams::{Appearance, Curve, Homing, Impact, Puff, Result, Smoke, Sway, Trail, Volley, Weapon};

use super::schedule::Births;
use super::{Emitter, Scene, emitter, values};

/// A volley of homing beams that is fired by hand fans out by at least this, in degrees, so that
/// they can be told apart.
const HAND_SPREAD: f64 = 30.0;

pub fn weapon(scene: &Scene, emitter: &Emitter, groups: &[&str]) -> Result<Weapon> {
    // At most what a half float holds, in the same hue.
    let light = scene.material.light(emitter.color);
    let light = light / (light.max_element() / f64::from(f16::MAX)).max(1.0);
    let appearance = Appearance::default()
        .technique(emitter.technique)
        .width(emitter.width as f32)
        .length(emitter.length as f32)
        .stretch(emitter.stretch as f32)
        .color(floats(light))
        .core(emitter.core as f32)
        .opacity(emitter.opacity as f32)
        .texture(
            emitter
                .texture
                .as_ref()
                .and_then(|own| scene.layers().iter().position(|it| it.path == own.path))
                .map(|it| it as u32),
        )
        .anchor(emitter.anchor)
        .color_over_life(curve(&emitter.color_over_life, floats)?)
        .width_over_life(curve(&emitter.width_over_life, |width| width as f32)?)
        .light(emitter.light as f32);
    let smoke = |it: emitter::Smoke| {
        let lit = Smoke::default().sun(floats(scene.sky.unwrap_or_default().sun.normalize())).shade(floats(it.shade));
        lit.widening(it.widening as f32).drift(floats(it.drift)).billow(it.billow as f32)
    };
    let puff = |it: emitter::Puff| {
        let puff = Puff::default().duration(it.duration as f32).size(it.size as f32);
        puff.color(floats(it.color)).opacity(it.opacity as f32).smoke(smoke(it.smoke))
    };
    let trail = emitter.trail.as_ref().map(|trail| {
        Ok(Trail::default()
            .duration(trail.duration as f32)
            .width(trail.width.unwrap_or(0.5 * emitter.width) as f32)
            .color(floats(trail.color.unwrap_or(0.5 * light)))
            .core(trail.core as f32)
            .opacity(trail.opacity as f32)
            .smoke(trail.smoke.map(smoke))
            .color_over_length(curve(&trail.color_over_length, floats)?)
            .width_over_length(curve(&trail.width_over_length, |width| width as f32)?))
    });
    let impact = emitter.impact.map(|impact| {
        Impact::default()
            .duration(impact.duration as f32)
            .flash(impact.flash.unwrap_or(5.0 * emitter.width) as f32)
            .sparks(impact.sparks)
            .speed(impact.speed as f32)
            .color(floats(impact.color.unwrap_or(light)))
            .opacity(impact.opacity as f32)
            .puff(impact.puff.map(puff))
            .light(impact.light as f32)
    });
    let homing =
        emitter.homing.map(|it| Homing::default().law(it.law).delay(it.seeking.delay as f32).lost(it.seeking.lost));
    let bits = |names: &[String]| {
        (0..).zip(groups).filter(|(_, group)| names.iter().any(|name| name == *group)).map(|(bit, _)| 1 << bit).sum()
    };
    Ok(Weapon::default()
        .speed([emitter.speed.min as f32, emitter.speed.max as f32])
        .lifetime([emitter.lifetime.min as f32, emitter.lifetime.max as f32])
        .homing(homing)
        .collides(bits(&emitter.collides))
        .hit_radius(emitter.hit_radius as f32)
        .bounces_off(bits(&emitter.bounces_off))
        .bounces(emitter.bounces)
        .restitution(emitter.restitution as f32)
        .passes(bits(&emitter.passes))
        .gravity(floats(emitter.gravity))
        .thrust(emitter.thrust as f32)
        .drag(emitter.drag as f32)
        .speed_limits(emitter.speed_limits.map(|it| [it.min as f32, it.max as f32]))
        .appearance(appearance)
        .trail(trail.transpose()?)
        .impact(impact))
}

fn curve<T: Copy, U: Copy>(curve: &Option<values::Curve<T>>, narrow: fn(T) -> U) -> Result<Option<Curve<U>>> {
    curve.as_ref().map(|curve| Curve::new(&curve.0.iter().copied().map(narrow).collect::<Vec<_>>())).transpose()
}

/// A run of births in a step, without its targets. The muzzle is worked out in float64 for the first
/// birth, so the GPU's float32 never spans more than a step.
pub fn volley<'a>(scene: &Scene, emitter: &Emitter, origin: DVec3, step: u64, run: Births) -> Volley<'a> {
    let seconds = (step as f64 + run.first) / scene.step_rate;
    let sway = emitter.motion.sway.map(|sway| {
        Sway::default()
            .amplitude(floats(sway.amplitude.0))
            .angle(floats(sway.angle(seconds)))
            .rate(floats(TAU / sway.period.0))
    });
    // Rounding must not put the last birth into the next step.
    let spacing = run.spacing.min((1.0 - run.first) / f64::from(run.count.max(2) - 1));
    Volley::default()
        .count(run.count)
        .start(run.first as f32)
        .spacing(spacing as f32)
        .muzzle(floats(emitter.motion.at(seconds) - origin))
        .muzzle_velocity(floats(emitter.motion.velocity))
        .sway(sway.unwrap_or_default())
        .inherit(emitter.inherit as f32)
        .direction(floats(emitter.direction.map_or(DVec3::NEG_Z, DVec3::normalize)))
        .up(floats(emitter.up.normalize()))
        .aim(emitter.aim)
        .pattern(emitter.pattern)
        .places(Some(run.places))
        .first_place(run.first_place)
        .azimuth((emitter.spin * seconds % 360.0) as f32)
        .spin(emitter.spin as f32)
        .spread(emitter.spread as f32)
        .radius(emitter.radius as f32)
}

/// Beams that do not steer are aimed instead.
pub fn hand_volley<'a>(scene: &Scene, emitter: &Emitter, origin: DVec3, step: u64, count: u32) -> Volley<'a> {
    let run = Births { count, first: 0.0, spacing: 0.0, first_place: 0, places: count };
    let volley = volley(scene, emitter, origin, step, run);
    if emitter.homing.is_some() { volley.spread(emitter.spread.max(HAND_SPREAD) as f32) } else { volley.aim(true) }
}

pub fn floats(vector: DVec3) -> [f32; 3] {
    vector.as_vec3().into()
}
