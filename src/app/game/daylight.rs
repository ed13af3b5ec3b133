//! The time of day. A run starts at noon, and meets the boss at night.

use glam::{DVec3, dvec3};

use super::land::GROUND;
use crate::app::scene::{Bloom, Fog, FogMode, Ground, Material, Scene, Sky};

/// So many seconds into a run: the zenith, the horizon, the way to the sun, its light, the sea, and the towers' paint.
#[rustfmt::skip]
const HOURS: [(f64, [[f64; 3]; 6]); 6] = [
    (0.0, [[0.012, 0.085, 0.4], [0.42, 0.6, 0.82], [-0.5, 0.75, 0.45], [1.15, 1.08, 0.95], [0.002, 0.045, 0.1], [0.5, 0.37, 0.22]]),
    (36.0, [[0.012, 0.08, 0.36], [0.48, 0.6, 0.76], [-0.8, 0.5, 0.25], [1.2, 1.05, 0.8], [0.002, 0.04, 0.09], [0.5, 0.37, 0.22]]),
    (56.0, [[0.02, 0.06, 0.22], [0.8, 0.5, 0.3], [-0.62, 0.22, -0.6], [1.3, 0.8, 0.38], [0.003, 0.02, 0.045], [0.4, 0.32, 0.26]]),
    (70.0, [[0.016, 0.02, 0.09], [0.55, 0.16, 0.09], [-0.4, 0.08, -0.9], [0.9, 0.26, 0.07], [0.002, 0.006, 0.018], [0.25, 0.2, 0.3]]),
    (80.0, [[0.004, 0.006, 0.03], [0.12, 0.04, 0.1], [-0.33, -0.03, -0.93], [0.12, 0.02, 0.02], [0.001, 0.002, 0.007], [0.1, 0.16, 0.5]]),
    (88.0, [[0.001, 0.003, 0.012], [0.025, 0.04, 0.1], [-0.3, -0.2, -0.93], [0.0; 3], [0.0005, 0.001, 0.004], [0.1, 0.16, 0.5]]),
];

pub struct Daylight {
    pub sky: Sky,
    sea: DVec3,
    pub towers: DVec3,
}

impl Daylight {
    pub fn at(seconds: f64) -> Self {
        let next = HOURS.partition_point(|(start, _)| *start <= seconds).clamp(1, HOURS.len() - 1);
        let ((start, from), (end, to)) = (HOURS[next - 1], HOURS[next]);
        let share = ((seconds - start) / (end - start)).clamp(0.0, 1.0);
        let [zenith, horizon, sun, sunlight, sea, towers] =
            std::array::from_fn(|nth| DVec3::from(from[nth]).lerp(to[nth].into(), share));
        let stars = (1.0 - zenith.z / 0.08).max(0.0);
        Self { sky: Sky { zenith, horizon, stars, mountains: 5.0, sun, sunlight, clouds: 0.42 }, sea, towers }
    }

    pub fn landscape(&self) -> Scene {
        Scene {
            sky: Some(self.sky),
            ground: Some(Ground {
                height: GROUND.into(),
                color: self.sea,
                lines: DVec3::ZERO,
                spacing: 9.0,
                waves: 0.55,
            }),
            fog: Some(Fog { mode: FogMode::Exponential, density: Some(0.0012), ..Fog::default() }),
            bloom: Some(Bloom { strength: 0.1 + 0.18 * self.sky.stars, radius: 0.65 }),
            material: Material { focus: 1.0, ..Material::default() },
            ..Scene::default()
        }
    }

    /// The light of white smoke on its sunny side, and the share of that on the other.
    pub fn on_smoke(&self) -> [DVec3; 2] {
        let shade = 0.35 * self.sky.horizon + 0.3 * self.sky.zenith + dvec3(0.07, 0.07, 0.09);
        [shade + 0.8 * self.sky.sunlight, shade / (shade + 0.8 * self.sky.sunlight + 0.04)]
    }
}
