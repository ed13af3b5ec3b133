//! Pieces of scene files. Each ends inside its table, so more keys can be appended.

use glam::DVec3;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

/// At the origin, looking down −Z, with a field of view of 60°.
pub const CAMERA: &str = "[camera]\nposition = [0, 0, 0]\nlook_at = [0, 0, -1]\n";

pub const LAWS: [&str; 4] = ["acceleration", "add-vector", "rotation", "intercept"];
pub const TECHNIQUES: [&str; 5] = ["billboard", "stretched", "crossed", "classic", "exact"];

/// `keys` are parted by "; ", and the last of a name counts. The rest get plain values.
pub fn emitter(name: &str, keys: &str) -> String {
    let plain = "direction = [1, 0, 0]\nspeed = 10\nlifetime = 2\nwidth = 0.5\nlength = 2\ncolor = [1, 1, 1]";
    let mut table: toml::Table = plain.parse().unwrap();
    table.extend(keys.split("; ").flat_map(|key| key.parse::<toml::Table>().unwrap()));
    table.insert("name".into(), name.into());
    table.iter().fold("[[emitter]]\n".to_owned(), |text, (key, value)| format!("{text}{key} = {value}\n"))
}

pub fn target(name: &str, position: DVec3, radius: f64) -> String {
    format!("[[target]]\nname = {name:?}\nposition = {position}\nradius = {radius}\n")
}

/// A white beam as it is at the time 1.
#[derive(Clone, Copy)]
pub struct Beam {
    pub centre: DVec3,
    pub axis: DVec3,
    pub width: f64,
    pub length: f64,
}

impl Beam {
    /// 1 × 6, turned this many degrees from the line of sight.
    pub fn turned(centre: DVec3, degrees: f64) -> Self {
        let (sight, (sin, cos)) = (centre.normalize(), degrees.to_radians().sin_cos());
        let side = DVec3::new(1.0, 0.4, 0.0).reject_from(sight).normalize();
        Self { centre, axis: sight * cos + side * sin, width: 1.0, length: 6.0 }
    }

    pub fn emitter(&self, name: &str, keys: &str) -> String {
        let Self { centre, axis, width, length } = *self;
        let place = format!("position = {}; direction = {axis}", centre - axis);
        emitter(name, &format!("burst = 1; speed = 1; {place}; width = {width}; length = {length}; {keys}"))
    }

    pub fn scene(&self, technique: &str) -> String {
        format!("{CAMERA}{}", self.emitter("beam", &format!("technique = {technique:?}")))
    }

    /// In the space where the beam is the unit sphere.
    pub fn scaled(&self, offset: DVec3) -> DVec3 {
        offset.project_onto(self.axis) * 2.0 / self.length + offset.reject_from(self.axis) * 2.0 / self.width
    }

    /// The depths at which a ray from the origin, one metre deep, enters and leaves it.
    pub fn crossing(&self, ray: DVec3) -> Option<(f64, f64)> {
        let (eye, ray) = (self.scaled(-self.centre), self.scaled(ray));
        let (a, b, c) = (ray.dot(ray), eye.dot(ray), eye.dot(eye) - 1.0);
        let root = (b * b - a * c).sqrt();
        (root - b > 0.0).then(|| (((-b - root) / a).max(0.0), (root - b) / a))
    }

    /// ¾∫(1 − |x|²) ds by the midpoint rule, no deeper than `end`.
    pub fn glow(&self, ray: DVec3, end: f64) -> f64 {
        const SLICES: u32 = 100;
        let Some((near, far)) = self.crossing(ray) else { return 0.0 };
        let slice = (far.min(end) - near).max(0.0) / f64::from(SLICES);
        let density = |n| 1.0 - self.scaled(ray * (near + slice * (f64::from(n) + 0.5)) - self.centre).length_squared();
        0.75 * (0..SLICES).map(density).sum::<f64>() * slice * self.scaled(ray).length()
    }
}

/// The depth at which a ray from the origin meets a sphere, or infinity.
pub fn depth_of_sphere(ray: DVec3, centre: DVec3, radius: f64) -> f64 {
    let ball = Beam { centre, axis: DVec3::X, width: 2.0 * radius, length: 2.0 * radius };
    ball.crossing(ray).map_or(f64::INFINITY, |(near, _)| near)
}

/// Where a ray from the origin meets the plane `corner + s·along_s + t·along_t`: s, t and the depth.
pub fn on_plane(ray: DVec3, corner: DVec3, along_s: DVec3, along_t: DVec3) -> DVec3 {
    glam::DMat3::from_cols(along_s, along_t, -ray).inverse() * -corner
}

/// (1 − q)^1.5.
pub fn round_shade(st: DVec3) -> f64 {
    (1.0 - (2.0 * st.truncate() - 1.0).length_squared()).max(0.0).powf(1.5)
}

/// Seeded random numbers, for a test of a rule over many scenes.
pub struct Dice(TestRng);

impl Dice {
    pub fn new(seed: u8) -> Self {
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]))
    }

    pub fn between(&mut self, least: f64, most: f64) -> f64 {
        least + (most - least) * f64::from(self.0.next_u32()) / f64::from(u32::MAX)
    }

    pub fn vector(&mut self, most: f64) -> DVec3 {
        [(); 3].map(|()| self.between(-most, most)).into()
    }
}
