//! A target: something to home on, to hit, or to be stopped by.

use glam::DVec3;

use super::Motion;
use super::form::Choice;
use super::keys::keys;
use super::limits::{COLOR, NAME, SIZE, TIME};
use super::reader::{Parsed, Table};
use super::values::Named;
use crate::app::hulls::Hull;

keys! {
    pub struct Target where Self::check {
        name: String, "characters", NAME;
        radius: Option<f64> = None, "m", SIZE;
        /// It draws a sphere out into an upright capsule, which is this high from tip to tip.
        height: Option<f64> = None, "m", SIZE;
        /// A box's full extents, in place of `radius`.
        size: Option<DVec3> = None, "m", SIZE;
        ..motion: Motion;
        start: f64 = 0.0, "s", TIME;
        stop: Option<f64> = None, "s", TIME;
        group: String = "targets".to_owned(), "characters", NAME;
        visible: bool = true;
        hull: Option<Hull> = None;
        color: DVec3 = DVec3::new(0.3, 0.32, 0.38), "", COLOR;
    }
}

impl Named for Target {}

impl Choice for Hull {
    fn choices() -> Vec<(&'static str, Self)> {
        vec![
            ("boss", Self::Boss),
            ("gunship", Self::Gunship),
            ("drone", Self::Drone),
            ("torpedo", Self::Torpedo),
            ("craft", Self::Craft),
        ]
    }
}

impl Target {
    /// It exists in the steps that begin from `start` on, and before `stop`.
    pub fn exists_in(&self, step: u64, step_rate: f64) -> bool {
        let has_reached = |seconds: f64| step as f64 >= seconds * step_rate - 1e-6;
        has_reached(self.start) && !self.stop.is_some_and(has_reached)
    }

    /// The length of the line inside a capsule, or 0.
    pub fn line(&self) -> f64 {
        self.height.zip(self.radius).map_or(0.0, |(height, radius)| height - 2.0 * radius)
    }

    fn check(&self, table: &Table) -> Parsed<()> {
        let missing = "missing; add it for a sphere, or add `size = [x, y, z]` for a box";
        table.get("radius").require(self.radius.is_some() || self.size.is_some(), missing)?;
        let conflict = "`radius` makes a sphere and `size` a box; remove one of them";
        table.get("size").require(self.radius.is_none() || self.size.is_none(), conflict)?;
        let least = 2.0 * self.radius.unwrap_or_default();
        table
            .get("height")
            .require(self.height.is_none() || self.size.is_none(), "a capsule has a `radius`, and no `size`")?;
        let low = format!("a capsule is at least as high as it is wide; write a number from {least} on");
        table.get("height").require(self.height.is_none_or(|height| height >= least), low)?;
        let is_sphere = self.size.is_none() && self.height.is_none();
        table
            .get("hull")
            .require(self.hull.is_none() || is_sphere, "a hull stands for a sphere; remove `size` or `height`")?;
        check_stop(table, self.start, self.stop)
    }
}

pub(super) fn check_stop(table: &Table, start: f64, stop: Option<f64>) -> Parsed<()> {
    table
        .get("stop")
        .require(stop.is_none_or(|stop| stop > start), format!("write a time after `start`, which is {start}"))
}
