//! The homing laws, as Rust sees them. A new law is added here, in `shaders/simulate/laws.glsl`
//! and in `shaders/lib/homing.glsl`. Scene files and the panel learn it from this file.

use std::ops::RangeInclusive;

use super::shared;

/// How a beam steers. `docs/homing.md` derives and compares them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Law {
    /// One smooth arc toward where the target is now. It trails behind a fast target.
    Acceleration {
        /// The share of its remaining life in which it means to arrive.
        arrival: f64,
        /// In m/s².
        max_acceleration: f64,
        /// A factor on the acceleration.
        intensity: f64,
    },
    /// A pull that grows over the beam's life. It flies out, swoops, and mostly passes by.
    AddVector {
        /// In m/s², at the end of its life.
        strength: f64,
    },
    /// A missile: constant speed, and a turning circle.
    Rotation {
        /// In degrees a second.
        turn_rate: f64,
    },
    /// It arrives on time, wherever the target goes. Without a cap it cannot miss, if it lives for
    /// one steered step. But it does not jump: a beam that has taken the [`Nearest`](crate::Lost::Nearest) target, or
    /// has no cap and starts to steer just before that time or later, takes the time that the way needs. It may expire first.
    Intercept {
        /// The share of its lifetime after which it arrives.
        arrival: f64,
        /// In m/s², or infinity.
        max_acceleration: f64,
    },
    /// Your own: the function in `shaders/simulate/custom_law.glsl`, which `docs/custom-law.md` shows
    /// how to rewrite. The three numbers are passed to it, and mean whatever it makes of them.
    Custom {
        /// In the default function, how quickly the beam takes the velocity that it wishes for, in 1/s.
        k1: f64,
        /// In the default function, the speed that the beam wishes for, in m/s.
        k2: f64,
        /// In the default function, how far ahead of the target the beam aims, in seconds.
        k3: f64,
    },
}

/// One of a law's numbers, for an editor or a file format.
#[derive(Debug)]
#[non_exhaustive]
pub struct Parameter<'a> {
    /// The field's name.
    pub name: &'static str,
    /// Such as `m/s²`, or nothing for a plain number.
    pub unit: &'static str,
    /// The field.
    pub value: &'a mut f64,
    /// What it may be. A cap may also be infinite.
    pub range: RangeInclusive<f64>,
}

impl Law {
    /// Each law, with numbers that work.
    pub const ALL: &[Self] = &[
        Self::Acceleration { arrival: 0.9, max_acceleration: 100.0, intensity: 1.0 },
        Self::AddVector { strength: 60.0 },
        Self::Rotation { turn_rate: 180.0 },
        Self::Intercept { arrival: 0.9, max_acceleration: f64::INFINITY },
        Self::Custom { k1: 8.0, k2: 30.0, k3: 0.0 },
    ];

    /// As scene files write it, such as `add-vector`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Acceleration { .. } => "acceleration",
            Self::AddVector { .. } => "add-vector",
            Self::Rotation { .. } => "rotation",
            Self::Intercept { .. } => "intercept",
            Self::Custom { .. } => "custom",
        }
    }

    /// Its fields, with their names and ranges.
    pub fn parameters(&mut self) -> Vec<Parameter<'_>> {
        let field = |name, value, unit, range| Parameter { name, unit, value, range };
        let share = |value| field("arrival", value, "", 1e-6..=1.0);
        let cap = |value| field(CAP, value, "m/s²", 0.0..=1e9);
        let free = |name, value| field(name, value, "", -1e6..=1e6);
        match self {
            Self::Acceleration { arrival, max_acceleration, intensity } => {
                vec![share(arrival), cap(max_acceleration), field("intensity", intensity, "", 0.0..=100.0)]
            }
            Self::AddVector { strength } => vec![field("strength", strength, "m/s²", 0.0..=1e6)],
            Self::Rotation { turn_rate } => vec![field("turn_rate", turn_rate, "°/s", 0.0..=1e6)],
            Self::Intercept { arrival, max_acceleration } => vec![share(arrival), cap(max_acceleration)],
            Self::Custom { k1, k2, k3 } => vec![free("k1", k1), free("k2", k2), free("k3", k3)],
        }
    }

    pub(super) fn check(mut self) -> crate::Result<()> {
        let mut limited = self.parameters().into_iter().filter(|it| (it.name, *it.value) != (CAP, f64::INFINITY));
        limited.try_for_each(|it| crate::error::check(it.name, &[*it.value], it.range))
    }

    /// Its number in the shaders, and its parameters there, for steps of `dt` seconds.
    pub(super) fn for_shaders(self, dt: f64) -> (u32, [f32; 3]) {
        let (number, parameters) = match self {
            Self::Acceleration { arrival, max_acceleration, intensity } => {
                (shared::ACCELERATION, [arrival, max_acceleration, intensity])
            }
            Self::AddVector { strength } => (shared::ADD_VECTOR, [strength, 0.0, 0.0]),
            Self::Rotation { turn_rate } => {
                let turn = (turn_rate * dt).min(180.0).to_radians();
                (shared::ROTATION, [2.0 * (turn / 2.0).sin(), 0.0, 0.0])
            }
            Self::Intercept { arrival, max_acceleration } => (shared::INTERCEPT, [arrival, max_acceleration, 0.0]),
            Self::Custom { k1, k2, k3 } => (shared::CUSTOM, [k1, k2, k3]),
        };
        // MoltenVK compiles with fast math, under which a shader must never see an infinity.
        (number, parameters.map(|it| it.min(1e30) as f32))
    }
}

const CAP: &str = "max_acceleration";
