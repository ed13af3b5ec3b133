//! The followed beam's ring, its name and its path.

use egui::Align2;
use glam::DVec2;

use super::sheet::{Sheet, YELLOW};
use crate::app::follow::Outline;
use crate::app::pane::Pane;
use crate::app::scene::Playback;

/// A longer path is drawn through only so many of its points.
const MOST_POINTS: usize = 2000;

pub fn show(sheet: &Sheet, pane: &Pane, playback: &Playback, seconds: f64) -> Option<()> {
    let (path, name) = (&playback.followed.as_ref()?.path, playback.followed_name()?);
    let (last, earlier) = path.split_last()?;
    // It reaches back to the start of the first step.
    let start = path[0].position_at(path[0].time - playback.scene.dt());
    let between = earlier.iter().step_by(earlier.len() / MOST_POINTS + 1).map(|point| point.position);
    let points = [start].into_iter().chain(between).chain([last.position_at(seconds)]);
    for ends in Vec::from_iter(points.map(|point| point - playback.origin)).windows(2) {
        sheet.path(pane, ends, 1.3, YELLOW);
    }

    let ([tail, head], half_width) = Outline::of(playback, last, seconds).project(pane)?;
    let (centre, radius) =
        (tail.midpoint(head), (tail.distance(head) / 2.0).max(half_width).min(1e3) + 7.0 * sheet.scale);
    let ring = (0..=48).map(|nth| centre + radius * DVec2::from_angle(f64::from(nth) / 48.0 * std::f64::consts::TAU));
    sheet.line(ring, 1.5, YELLOW);
    sheet.text(centre + radius * DVec2::new(0.8, -0.8), Align2::LEFT_BOTTOM, 14.0, YELLOW, &name.to_string());
    Some(())
}
