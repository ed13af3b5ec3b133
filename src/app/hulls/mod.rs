//! The shapes of the game's craft and enemies. Each has its nose toward −Z, and stands for a sphere of radius 1.

mod loft;

use std::f32::consts::TAU;

use glam::{Affine3A, Vec3, vec3};

use crate::app::shared::Facet;
use loft::{Facets, Paint};

/// They are drawn in this order, which in the game is mostly from far to near.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Hull {
    Boss,
    Gunship,
    Drone,
    Torpedo,
    #[default]
    Craft,
}

const WHITE: Paint = Paint { color: vec3(0.72, 0.74, 0.78), is_livery: false, glow: 0.0 };
const STEEL: Paint = Paint { color: vec3(0.16, 0.17, 0.2), ..WHITE };
const BLACK: Paint = Paint { color: vec3(0.05, 0.055, 0.075), ..WHITE };
const LIVERY: Paint = Paint { color: Vec3::ONE, is_livery: true, glow: 0.3 };
const LAMP: Paint = Paint { glow: 7.0, ..LIVERY };

const ONCE: &[Affine3A] = &[Affine3A::IDENTITY];

fn mirrored() -> [Affine3A; 2] {
    [1.0, -1.0].map(|side| Affine3A::from_scale(vec3(side, 1.0, 1.0)))
}

/// Copies round the nose. The first is turned from the right by `first` of the way to the second.
fn round(count: u32, first: f32) -> Vec<Affine3A> {
    (0..count).map(|nth| Affine3A::from_rotation_z(TAU * (nth as f32 + first) / count as f32)).collect()
}

impl Hull {
    pub const ALL: [Self; 5] = [Self::Boss, Self::Gunship, Self::Drone, Self::Torpedo, Self::Craft];

    pub fn facets(self) -> Vec<Facet> {
        let mut facets = Facets::default();
        [boss, gunship, drone, torpedo, craft][self as usize](&mut facets);
        facets.0
    }
}

/// A white fighter with swept wings, two fins and two engines.
#[rustfmt::skip]
fn craft(hull: &mut Facets) {
    let both = &mirrored();
    let fins = &both.map(|side| side * Affine3A::from_translation(vec3(0.24, 0.06, 0.0)) * Affine3A::from_rotation_z(1.15));
    hull.body(ONCE, WHITE, 6, &[[0.0, -0.04, -1.7, 0.0, 0.0], [0.0, 0.0, -1.1, 0.13, 0.11], [0.0, 0.03, -0.3, 0.26, 0.19], [0.0, 0.02, 0.5, 0.3, 0.15], [0.0, 0.0, 1.05, 0.05, 0.04]])
        .body(ONCE, BLACK, 6, &[[0.0, 0.08, -1.05, 0.0, 0.0], [0.0, 0.15, -0.65, 0.1, 0.12], [0.0, 0.16, -0.3, 0.1, 0.11], [0.0, 0.14, 0.1, 0.0, 0.0]])
        .body(both, WHITE, 6, &[[0.32, -0.05, -0.45, 0.09, 0.09], [0.3, -0.02, 0.1, 0.16, 0.16], [0.27, -0.02, 0.75, 0.15, 0.15]])
        .body(both, STEEL, 8, &[[0.27, -0.02, 0.75, 0.14, 0.14], [0.27, -0.02, 0.98, 0.12, 0.12]])
        .body(both, LAMP, 8, &[[0.27, -0.02, 0.98, 0.09, 0.09], [0.27, -0.02, 1.2, 0.0, 0.0]])
        .wing(both, WHITE, &[[0.15, 0.0, 0.0, 0.85, 0.06], [0.55, -0.02, 0.25, 0.48, 0.05], [1.15, -0.08, 0.55, 0.26, 0.03]])
        .wing(both, LIVERY, &[[1.15, -0.08, 0.55, 0.26, 0.03], [1.5, -0.13, 0.78, 0.13, 0.02]])
        .body(both, WHITE, 4, &[[1.5, -0.13, 0.2, 0.0, 0.0], [1.5, -0.13, 0.5, 0.04, 0.04], [1.5, -0.13, 1.0, 0.035, 0.035]])
        .wing(both, LIVERY, &[[0.1, 0.02, -0.85, 0.2, 0.02], [0.5, 0.05, -0.62, 0.05, 0.01]])
        .wing(fins, LIVERY, &[[0.0, 0.0, 0.55, 0.34, 0.035], [0.62, 0.0, 0.95, 0.11, 0.02]]);
}

/// An eye, with three claws.
#[rustfmt::skip]
fn drone(hull: &mut Facets) {
    let arms = &round(3, 0.75);
    hull.body(ONCE, BLACK, 6, &[[0.0, 0.0, -0.7, 0.42, 0.42], [0.0, 0.0, -0.2, 0.75, 0.75], [0.0, 0.0, 0.4, 0.6, 0.6], [0.0, 0.0, 1.3, 0.0, 0.0]])
        .body(ONCE, LAMP, 6, &[[0.0, 0.0, -0.9, 0.0, 0.0], [0.0, 0.0, -0.7, 0.27, 0.27]])
        .wing(arms, STEEL, &[[0.5, 0.0, 0.1, 0.5, 0.22], [1.15, 0.0, 0.0, 0.5, 0.42]])
        .wing(arms, LIVERY, &[[1.15, 0.0, 0.0, 0.5, 0.42], [1.5, 0.0, -0.3, 0.4, 0.3], [2.1, 0.0, -1.2, 0.0, 0.0]]);
}

/// Wide and heavy, with a gun pod under each gull wing.
#[rustfmt::skip]
fn gunship(hull: &mut Facets) {
    let both = &mirrored();
    let fin = &[Affine3A::from_rotation_z(TAU / 4.0)];
    hull.body(ONCE, STEEL, 6, &[[0.0, -0.2, -1.4, 0.25, 0.15], [0.0, 0.0, -0.7, 0.65, 0.5], [0.0, 0.0, 0.5, 0.7, 0.6], [0.0, 0.2, 1.6, 0.15, 0.15]])
        .body(ONCE, LAMP, 4, &[[0.0, 0.1, -1.2, 0.25, 0.05], [0.0, 0.2, -0.8, 0.48, 0.13]])
        .wing(fin, LIVERY, &[[0.4, 0.0, 0.4, 0.6, 0.16], [1.25, 0.0, 1.0, 0.2, 0.05]])
        .wing(both, BLACK, &[[0.4, 0.15, 0.0, 0.7, 0.24], [1.35, 0.5, 0.0, 0.6, 0.2]])
        .wing(both, LIVERY, &[[1.35, 0.5, 0.0, 0.6, 0.2], [2.0, 0.15, -0.1, 0.45, 0.2], [2.5, -0.6, -0.5, 0.1, 0.03]])
        .body(both, STEEL, 8, &[[1.3, -0.05, -0.9, 0.3, 0.3], [1.3, -0.05, -0.5, 0.44, 0.44], [1.3, 0.0, 0.9, 0.3, 0.3]])
        .body(both, LAMP, 6, &[[1.3, -0.05, -1.0, 0.0, 0.0], [1.3, -0.05, -0.9, 0.14, 0.14]]);
}

/// A wheel of armour and spines, round a great eye.
#[rustfmt::skip]
fn boss(hull: &mut Facets) {
    let (spokes, between) = (&round(6, 0.0), &round(6, 0.5));
    hull.body(ONCE, BLACK, 12, &[[0.0, 0.0, -0.75, 0.36, 0.36], [0.0, 0.0, -0.55, 0.62, 0.62], [0.0, 0.0, 0.0, 0.9, 0.9], [0.0, 0.0, 0.9, 0.3, 0.3]])
        .body(ONCE, LAMP, 6, &[[0.0, 0.0, -0.9, 0.0, 0.0], [0.0, 0.0, -0.75, 0.2, 0.2]])
        .wing(spokes, STEEL, &[[0.4, 0.0, -0.7, 0.08, 0.08], [0.9, 0.0, -0.25, 0.3, 0.2], [1.35, 0.0, 0.0, 0.25, 0.12]])
        .wing(spokes, STEEL, &[[1.25, 0.0, 0.0, 0.2, 0.72], [1.5, 0.0, -0.05, 0.35, 0.62], [1.7, 0.0, -0.1, 0.3, 0.25]])
        .wing(spokes, LIVERY, &[[1.7, 0.0, -0.1, 0.3, 0.25], [2.6, 0.0, -0.9, 0.0, 0.0]])
        .wing(between, BLACK, &[[0.8, 0.0, 0.1, 0.2, 0.1], [1.6, 0.0, 0.1, 0.25, 0.16], [2.1, 0.0, 0.0, 0.0, 0.0]])
        .body(between, LAMP, 4, &[[1.45, 0.0, -0.35, 0.0, 0.0], [1.45, 0.0, -0.1, 0.08, 0.08]]);
}

#[rustfmt::skip]
fn torpedo(hull: &mut Facets) {
    hull.body(ONCE, LAMP, 6, &[[0.0, 0.0, -1.0, 0.0, 0.0], [0.0, 0.0, -0.8, 0.14, 0.14]])
        .body(ONCE, BLACK, 8, &[[0.0, 0.0, -0.8, 0.16, 0.16], [0.0, 0.0, -0.3, 0.36, 0.36], [0.0, 0.0, 0.9, 0.28, 0.28]])
        .wing(&round(4, 0.5), LIVERY, &[[0.25, 0.0, 0.4, 0.45, 0.09], [0.95, 0.0, 0.85, 0.15, 0.04]]);
}

#[cfg(test)]
mod tests {
    use super::{Hull, Vec3};
    use crate::app::shared::MOST_FACETS;

    #[test]
    fn every_hull_is_closed_and_fits_its_room() {
        for facets in Hull::ALL.map(Hull::facets) {
            assert!((50..=MOST_FACETS as usize).contains(&facets.len()), "{}", facets.len());
            assert!(facets.iter().flat_map(|it| it.neighbours).all(|normal| Vec3::from(normal).is_normalized()));
        }
    }
}
