//! The ways to draw a beam, as Rust sees them. A new one is added here, in `shaders/draw/shape.glsl`
//! and in `shaders/lib/sprites.glsl`. Scene files, the command line and the panel learn it from this file.

use super::shared;

/// How a beam is drawn. `docs/beams.md` shows them side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(u32)]
pub enum Technique {
    /// A square that faces the eye. It shows no direction.
    Billboard = shared::BILLBOARD,
    /// A rectangle along the velocity. End-on it vanishes.
    Stretched = shared::STRETCHED,
    /// Three quads at right angles. Their planes show.
    Crossed = shared::CROSSED,
    /// A billboard with one edge pulled forward. It stays round end-on.
    Classic = shared::CLASSIC,
    /// A glowing ellipsoid, which the camera can fly through.
    Exact = shared::EXACT,
}

impl Technique {
    /// Every technique, in the order of their numbers.
    pub const ALL: &[Self] = &[Self::Billboard, Self::Stretched, Self::Crossed, Self::Classic, Self::Exact];

    /// As scene files write it, such as `classic`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Billboard => "billboard",
            Self::Stretched => "stretched",
            Self::Crossed => "crossed",
            Self::Classic => "classic",
            Self::Exact => "exact",
        }
    }

    /// How many quads one beam takes.
    pub(super) fn quads(self) -> u32 {
        if self == Self::Crossed { 3 } else { 1 }
    }
}
