//! What a host says about the beams that it fires.

use super::TargetId;
use super::shared::TARGET_LIST_ENTRIES;
use super::target_table::TargetTable;
use crate::Result;
use crate::error::{SIGNED, UNSIGNED, check, require};
use crate::settings::settings;

settings! {
    /// Beams that leave one muzzle: all at once, or one after another.
    pub struct Volley<'a> {
        /// How many beams.
        count: u32 = 1,
        /// Where the muzzle is at the first birth.
        muzzle: [f32; 3] = [0.0; 3],
        /// The way to fire. It need not be a unit vector.
        direction: [f32; 3] = [0.0, 0.0, -1.0],
        /// Whether each beam's direction is instead from the muzzle to its target, at its birth.
        aim: bool = false,
        /// The half-angle of a cone about the direction, from 0 to 180 degrees.
        spread: f32 = 0.0,
        /// Where in that cone the beams leave.
        pattern: Pattern = Pattern::Random,
        /// How far the pattern is turned about the direction at the first birth, in degrees. 0 is toward
        /// direction × `up`, and it grows right-handed about the direction.
        azimuth: f32 = 0.0,
        /// A fan lies across this, so a game in the XY plane sets +Z. It need not be a unit vector. For a
        /// direction along it, azimuth 0 is toward +X, or toward +Z if the direction is near the X axis.
        up: [f32; 3] = [0.0, 1.0, 0.0],
        /// How fast the pattern turns from then on, in degrees a second.
        spin: f32 = 0.0,
        /// How many places the pattern has, if that is not `count`. After the last comes the first again.
        places: Option<u32> = None,
        /// The first beam's place, for a pattern that you fire in several volleys.
        first_place: u32 = 0,
        /// Of a disc across the direction, which the beams start from, in metres.
        radius: f32 = 0.0,
        /// The beam with the id *i* takes entry *i* mod *n*, so the turns carry on from volley to volley.
        /// It homes on that, and can hit it. There may be up to 16,384.
        targets: &'a [TargetId] = &[],
        /// Yours to choose. It comes back in each [`Hit`](crate::Hit).
        tag: u32 = 0,
        /// When the first beam is born, from 0 at the step's start to 1 at its end.
        start: f32 = 0.0,
        /// From one birth to the next, in steps. The volley ripples on through as many steps as that takes.
        spacing: f32 = 0.0,
        /// How the muzzle moves after the first birth, in m/s.
        muzzle_velocity: [f32; 3] = [0.0; 3],
        /// How the muzzle swings after the first birth, on top of that.
        sway: Sway = Sway::default(),
        /// The share of the muzzle's velocity, its swing included, that is added to each beam's. A beam is
        /// drawn along its velocity less that part, and its trail moves with that part, unless that is matter or smoke.
        inherit: f32 = 0.0,
        /// Multiplies the colour of its beams, their trails and their impacts. Each is from 0 to 10,000.
        tint: [f32; 3] = [1.0; 3],
        /// Multiplies all their sizes, and the weapon's [`hit_radius`](crate::Weapon#structfield.hit_radius). It is from
        /// 0.001 to 1,000. This and the tint are kept as half floats.
        scale: f32 = 1.0,
    }

    /// A swing along each axis. *t* seconds after a volley's first birth, it has moved the muzzle by
    /// `amplitude` × (sin(`angle` + `rate` × *t*) − sin(`angle`)). Here alone, angles are in radians.
    pub struct Sway {
        /// In metres.
        amplitude: [f32; 3] = [0.0; 3],
        /// In radians. A float holds it best within ±π.
        angle: [f32; 3] = [0.0; 3],
        /// In radians a second.
        rate: [f32; 3] = [0.0; 3],
    }
}

/// How a volley's beams are laid out. Each has a place *j* among the pattern's *n*.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pattern {
    /// Anywhere in the cone, evenly.
    Random,
    /// On the cone's surface, 360° × *j* / *n* round from the azimuth. With a spacing, this is a spiral.
    Ring,
    /// At the azimuth, `spread` × (2*j* / (*n* − 1) − 1) off the direction. A lone beam goes straight.
    /// With a spread of 180° the two ends would meet, so there the beams lie 360° / *n* apart.
    Fan,
}

impl Volley<'_> {
    pub(super) fn check(&self, targets: &TargetTable) -> Result<()> {
        check("muzzle", &self.muzzle, SIGNED)?;
        check("direction", &self.direction, SIGNED)?;
        require(self.direction != [0.0; 3], "direction", "other than zero")?;
        check("up", &self.up, SIGNED)?;
        require(self.up != [0.0; 3], "up", "other than zero")?;
        check("spread", &[self.spread], 0.0..=180.0)?;
        check("azimuth", &[self.azimuth], SIGNED)?;
        check("spin", &[self.spin], SIGNED)?;
        require(self.places != Some(0), "places", "at least 1")?;
        check("inherit", &[self.inherit], -1e3..=1e3)?;
        check("tint", &self.tint, 0.0..=1e4)?;
        check("scale", &[self.scale], 1e-3..=1e3)?;
        check("radius", &[self.radius], UNSIGNED)?;
        check("start", &[self.start], 0.0..=1.0)?;
        check("spacing", &[self.spacing], UNSIGNED)?;
        check("muzzle_velocity", &self.muzzle_velocity, SIGNED)?;
        check("sway", [self.sway.amplitude, self.sway.angle, self.sway.rate].as_flattened(), SIGNED)?;
        check("targets.len()", &[self.targets.len()], 0..=TARGET_LIST_ENTRIES as usize)?;
        self.targets.iter().try_for_each(|&id| targets.get(id).map(drop))
    }
}
