//! The tables that belong to the whole scene's look: material, fog, sky, ground and bloom.

use glam::{DVec2, DVec3, DVec4};

use super::form::Choice;
use super::keys::keys;
use super::limits::{COLOR, COORDINATE, FRACTION, MAGNITUDE, SIZE};
use super::reader::{Parsed, Table};
use super::texture::TextureFile;
use super::values::write_choice;

keys! {
    pub struct Material {
        tint: DVec4 = DVec4::splat(0.5), "", COLOR;
        texture: Option<TextureFile> = None;
        tiling: DVec2 = DVec2::ONE, "", -1e3..=1e3;
        offset: DVec2 = DVec2::ZERO, "", -1e3..=1e3;
        softness: Option<f64> = None, "1/m", SIZE;
        focus: f64 = 0.0, "", 0.0..=1e3;
    }

    /// It has the keys of its mode, and no others.
    #[derive(Copy)]
    pub struct Fog where Self::check {
        #[serde(serialize_with = "write_choice")]
        mode: FogMode;
        start: Option<f64> = None, "m", MAGNITUDE;
        end: Option<f64> = None, "m", 1e-3..=2e6;
        density: Option<f64> = None, "1/m", 0.0..=1e3;
    }

    #[derive(Copy)]
    pub struct Sky where Self::check {
        zenith: DVec3 = DVec3::new(0.002, 0.003, 0.012), "", COLOR;
        horizon: DVec3 = DVec3::new(0.05, 0.06, 0.14), "", COLOR;
        stars: f64 = 0.0, "", COLOR;
        mountains: f64 = 0.0, "°", 0.0..=45.0;
        sun: DVec3 = DVec3::new(-0.5, 0.75, 0.45), "", COORDINATE;
        sunlight: DVec3 = DVec3::ZERO, "", COLOR;
        clouds: f64 = 0.0, "", FRACTION;
    }

    #[derive(Copy)]
    pub struct Ground {
        height: f64 = 0.0, "m", COORDINATE;
        color: DVec3 = DVec3::new(0.002, 0.003, 0.007), "", COLOR;
        lines: DVec3 = DVec3::new(0.02, 0.05, 0.1), "", COLOR;
        spacing: f64 = 4.0, "m", SIZE;
        waves: f64 = 0.0, "", FRACTION;
    }

    #[derive(Copy)]
    pub struct Bloom {
        strength: f64 = 0.2, "", FRACTION;
        radius: f64 = 0.65, "", FRACTION;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum FogMode {
    #[default]
    Linear,
    Exponential,
    ExponentialSquared,
}

impl Choice for FogMode {
    fn choices() -> Vec<(&'static str, Self)> {
        vec![
            ("linear", Self::Linear),
            ("exponential", Self::Exponential),
            ("exponential-squared", Self::ExponentialSquared),
        ]
    }
}

impl Material {
    /// The light of a beam's colour where the texture is opaque white: of rgba = 2 × colour × tint,
    /// rgb × alpha.
    pub fn light(&self, color: DVec4) -> DVec3 {
        let rgba = 2.0 * color * self.tint;
        rgba.truncate() * rgba.w
    }
}

impl Sky {
    fn check(&self, table: &Table) -> Parsed<()> {
        table.get("sun").require(self.sun.length() > 1e-12, "it is zero; give the way to the sun, such as [0, 1, 0]")
    }
}

impl Fog {
    pub fn for_library(self) -> homing_beams::Fog {
        let [start, end, density] = [self.start, self.end, self.density].map(|it| it.unwrap_or(0.0) as f32);
        match self.mode {
            FogMode::Linear => homing_beams::Fog::Linear { start, end },
            FogMode::Exponential => homing_beams::Fog::Exponential { density },
            FogMode::ExponentialSquared => homing_beams::Fog::ExponentialSquared { density },
        }
    }

    /// As `shaders/common/fog.glsl` takes it.
    pub fn terms(self) -> [f64; 4] {
        let [start, end, density] = [self.start, self.end, self.density].map(|it| it.unwrap_or(0.0));
        match self.mode {
            FogMode::Linear => [1.0 / (start - end), end / (end - start), 0.0, 0.0],
            FogMode::Exponential => [0.0, 1.0, density, 0.0],
            FogMode::ExponentialSquared => [0.0, 1.0, 0.0, density],
        }
    }

    fn check(&self, table: &Table) -> Parsed<()> {
        if self.mode != FogMode::Linear {
            table.allow(&["mode", "density"])?;
            return table.get("density").require(self.density.is_some(), "missing; add it as a number, such as 0.002");
        }
        table.allow(&["mode", "start", "end"])?;
        let (key, least) = (table.get("end"), self.start.unwrap_or(0.0) + 1e-3);
        key.require(self.end.is_some(), "missing; add it as the depth in metres where nothing gets through")?;
        key.require(self.end >= Some(least), format!("it must be past `start`; write a number from {least} on"))
    }
}
