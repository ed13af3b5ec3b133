//! The followed beam in the picture and in words: choosing it by a click, riding with it, and saying where it is.

use glam::{DVec2, DVec3};
use homing_beams::{Anchor, Thread};

use super::camera::Camera;
use super::pane::Pane;
use super::scene::{PathPoint, Playback, State};

/// A beam as the picture shows it, measured from the origin. Curves over its life, and a muzzle's sway, are left out.
pub struct Outline {
    pub centre: DVec3,
    /// From the centre to the head.
    pub half_length: DVec3,
    pub width: f64,
}

impl Outline {
    pub fn of(playback: &Playback, point: &PathPoint, seconds: f64) -> Self {
        let emitter = &playback.scene.emitters[point.beam.tag as usize];
        let heading = point.velocity() - emitter.inherit * emitter.motion.velocity;
        let length = (emitter.length + emitter.stretch * heading.length()).max(emitter.width);
        let age = (f64::from(point.beam.age) - (point.time - seconds).max(0.0)).max(0.0);
        let is_tip = emitter.anchor == Anchor::Tip;
        let half_length =
            heading.normalize_or_zero() * if is_tip { length.min(heading.length() * age) } else { length } / 2.0;
        let anchor = point.position_at(seconds) - playback.origin;
        Self { centre: if is_tip { anchor - half_length } else { anchor }, half_length, width: emitter.width }
    }

    /// Its tail and its head on screen, and half its width, all in pixels.
    pub fn project(&self, pane: &Pane) -> Option<([DVec2; 2], f64)> {
        let centre = pane.project(self.centre)?;
        let ends = [-1.0, 1.0].map(|side| pane.project(self.centre + side * self.half_length).unwrap_or(centre));
        Some((ends, pane.project(self.centre + pane.viewpoint.up * self.width / 2.0)?.distance(centre)))
    }
}

/// Of the beams that have just been read back, the one that is nearest to a pixel, within `slack` pixels of its edge.
/// It must be nearer to the camera than any target there.
pub fn pick(playback: &Playback, pane: &Pane, lag: f64, pixel: DVec2, slack: f64) -> Option<PathPoint> {
    let solid = pane.pick(playback, lag, pixel, 0.0).map_or(f64::INFINITY, |(_, range)| range);
    let near = playback.live_beams.iter().filter(|_| pane.contains(pixel)).filter_map(|beam| {
        let point = PathPoint::of(beam, playback.seconds(0.0));
        let outline = Outline::of(playback, &point, playback.seconds(lag));
        let ([tail, head], radius) = outline.project(pane)?;
        let along = ((pixel - tail).dot(head - tail) / tail.distance_squared(head).max(1e-9)).clamp(0.0, 1.0);
        let gap = pixel.distance(tail.lerp(head, along));
        (gap < radius + slack && pane.range_of(outline.centre) < solid).then_some((point, gap))
    });
    near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(point, _)| point)
}

/// Has the camera look at the followed beam, if that has been born.
pub fn ride(camera: &mut Camera, playback: &Playback, seconds: f64) {
    let Some(followed) = &playback.followed else { return };
    let Some(point) = followed.path.last() else { return };
    let outline = Outline::of(playback, point, seconds);
    let emitter = &playback.scene.emitters[followed.emitter];
    let length = emitter.length + emitter.stretch * emitter.speed.max;
    let pivot = outline.centre + playback.origin - playback.scene.camera.motion.travel(seconds);
    camera.ride(pivot, 6.0 * length + 12.0 * emitter.width);
}

/// What has become of the followed beam, as the rest of a sentence that starts with its name.
pub fn fate(playback: &Playback) -> Option<String> {
    let followed = playback.followed.as_ref()?;
    let Some(last) = followed.path.last() else {
        return Some(match playback.counts()[followed.emitter].fired {
            fired if fired > followed.id => "was dropped, for lack of `capacity`".to_owned(),
            0 => "is not born yet; its emitter has fired nothing".to_owned(),
            fired => format!("is not born yet; its emitter has fired the ids 0 to {}", fired - 1),
        });
    };
    Some(match (last.state, last.beam.target) {
        (State::Alive, _) => "is in flight".to_owned(),
        (State::Hit, Some(target)) => format!("hit {:?} at {:.4} s", playback.name_of(target), last.time),
        _ => format!("expired at {:.4} s", last.time),
    })
}

pub fn describe_thread(Thread { pass, dispatch, group, thread, .. }: Thread) -> String {
    let ([x, y, z], [i, j, k]) = (group, thread);
    let nth = if dispatch > 0 { format!(" number {}", dispatch + 1) } else { String::new() };
    format!("{pass}{nth}, group ({x}, {y}, {z}), thread ({i}, {j}, {k})")
}

/// Where to find the followed beam in a capture of a frame that shows this time.
pub fn notes(playback: &Playback, pane: &Pane, seconds: f64) -> Vec<String> {
    let (Some(followed), Some(name)) = (&playback.followed, playback.followed_name()) else { return Vec::new() };
    let mut notes = Vec::from_iter(fate(playback).map(|fate| format!("{name} {fate}")));
    // Rounding down keeps a time within its step, so that it can be given to `--time`.
    let step_end = |point: &PathPoint| {
        let steps = playback.scene.steps_until(point.time).saturating_sub(playback.first_step).max(1);
        (steps as f64 / playback.scene.step_rate * 1e5 + 1e-6).floor() / 1e5
    };
    let is_birth = |point: &&PathPoint| point.thread.is_some_and(|it| it.pass == "emit");
    notes.extend(followed.path.first().filter(is_birth).map(|it| format!("it was born at --time {}", step_end(it))));

    let is_of_last_step = |point: &&PathPoint| point.state == State::Alive || point.time > playback.seconds(1.0);
    if let Some(last) = followed.path.last().filter(is_of_last_step) {
        notes.extend(last.thread.map(|it| format!("at --time {} it is in {}", step_end(last), describe_thread(it))));
        let is_shown = |pixel: &DVec2| pane.contains(*pixel) && (last.state == State::Alive || seconds < last.time);
        let pixel = pane.project(Outline::of(playback, last, seconds).centre).filter(is_shown);
        notes.extend(pixel.map(|pixel| format!("its centre is on the pixel ({}, {})", pixel.x as u32, pixel.y as u32)));
    }
    let DVec3 { x, y, z } = playback.origin;
    notes.push(format!("the buffers measure positions from the scene's point ({x}, {y}, {z})"));
    notes
}
