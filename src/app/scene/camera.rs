//! Where the scene is seen from.

use glam::DVec3;

use super::Motion;
use super::keys::keys;
use super::limits::{COORDINATE, VIEW_HEIGHT};
use super::reader::{Parsed, Table};

keys! {
    #[derive(Copy)]
    pub struct Camera where Self::check {
        ..motion: Motion;
        /// It moves as far as the camera does.
        look_at: DVec3, "m", COORDINATE;
        /// Exactly one of these two is set.
        fov: Option<f64> = Some(60.0), "°", 0.1..=170.0;
        height: Option<f64> = None, "m", VIEW_HEIGHT;
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lens {
    /// With this vertical field of view, in degrees.
    Perspective(f64),
    /// This many metres high.
    Orthographic(f64),
}

impl Lens {
    pub fn is_orthographic(self) -> bool {
        matches!(self, Self::Orthographic(_))
    }
}

impl Camera {
    pub fn lens(&self) -> Lens {
        self.height.map_or(Lens::Perspective(self.fov.unwrap_or_default()), Lens::Orthographic)
    }

    fn check(&mut self, table: &Table) -> Parsed<()> {
        let position = table.get("position");
        position.require(position.is_given(), "missing; add it as a list of three numbers, such as [0, 2, 20]")?;
        let conflict = "`fov` makes a perspective view and `height` an orthographic one; remove one of them";
        table.get("height").require(!table.get("fov").is_given() || self.height.is_none(), conflict)?;
        self.fov = self.fov.filter(|_| self.height.is_none());
        let apart = self.motion.position.distance(self.look_at) > 1e-6;
        table.get("look_at").require(apart, "it is where the camera is; choose a point in front of the camera")
    }
}
