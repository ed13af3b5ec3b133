//! What a host says about the smoke of a trail or an impact, and the shaders' row for that.

use glam::{DVec3, Vec3};

use super::shared::{SMOKE_PERIOD, SmokeParams};
use crate::Result;
use crate::error::{UNSIGNED, check, require};
use crate::settings::settings;

settings! {
    /// How smoke moves, and how it is lit.
    #[derive(PartialEq)]
    pub struct Smoke {
        /// In m/s, on top of its own width.
        widening: f32 = 1.0,
        /// In m/s: the wind, and its rise.
        drift: [f32; 3] = [0.0, 0.5, 0.0],
        /// How lumpy it is, from 0 to 1. The lumps grow as it widens.
        billow: f32 = 0.8,
        /// The direction toward the sun. The side that faces it has the full colour.
        sun: [f32; 3] = [-0.5, 0.75, 0.45],
        /// Multiplies the colour on the other side. Each channel is from 0 to 1.
        shade: [f32; 3] = [0.3, 0.36, 0.48],
    }

    /// A ball of smoke that an impact leaves in the air. While the impact has a flash, that burns inside it.
    #[derive(PartialEq)]
    pub struct Puff {
        /// In seconds. It swells at once, and fades over all of this.
        duration: f32 = 2.0,
        /// The diameter that it swells to, in metres.
        size: f32 = 4.0,
        /// Its light. Where it is thick, it shows as this over `opacity`.
        color: [f32; 3] = [1.0; 3],
        /// The optical depth through each of its lobes, at first. It is above 0.
        opacity: f32 = 4.0,
        /// How it moves, and how it is lit.
        smoke: Smoke = Smoke::default(),
    }
}

/// The most that a half float holds, with room to round.
pub const MOST_OPACITY: f32 = 6e4;

/// Where the air is: the host's origin, as the sum of its shifts, and the time that a frame shows.
#[derive(Clone, Copy)]
pub struct Air {
    pub origin: DVec3,
    pub seconds: f64,
}

impl Smoke {
    pub(super) fn check(&self) -> Result<()> {
        check("smoke.widening", &[self.widening], 0.0..=1e6)?;
        check("smoke.drift", &self.drift, -1e6..=1e6)?;
        check("smoke.billow", &[self.billow], 0.0..=1.0)?;
        check("smoke.sun", &self.sun, -1e6..=1e6)?;
        require(Vec3::from(self.sun).try_normalize().is_some(), "smoke.sun", "a direction, and so not zero")?;
        check("smoke.shade", &self.shade, 0.0..=1.0)
    }

    /// `widest` is the most metres across that it gets. Its lumps go with the wind, and a shift of the origin leaves them in place.
    pub(super) fn params(self, widest: f32, air: Air) -> SmokeParams {
        let Self { widening, drift, billow, sun, shade } = self;
        let unit = 4.0 * widest.max(1e-6);
        let place = (air.origin - Vec3::from(drift).as_dvec3() * air.seconds) / f64::from(unit);
        let (air, sun) = ((place % f64::from(SMOKE_PERIOD)).as_vec3().into(), Vec3::from(sun).normalize().into());
        SmokeParams { is_used: 1, drift, widening, billow, sun, shade, unit, air }
    }
}

impl Puff {
    pub(super) fn check(&self) -> Result<()> {
        check("impact.puff.duration", &[self.duration], 1e-9..=1e9)?;
        check("impact.puff.size", &[self.size], 1e-9..=6e4)?;
        check("impact.puff.color", &self.color, UNSIGNED)?;
        check("impact.puff.opacity", &[self.opacity], 1e-4..=MOST_OPACITY)?;
        self.smoke.check()
    }
}
