//! Builds a hull's triangles. Each of its parts is a loft: a skin that is stretched over a row of rings.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec3, vec3};

use crate::app::shared::Facet;

/// A ring's centre, and its half width and half height.
pub type Ring = [f32; 5];

#[derive(Clone, Copy)]
pub struct Paint {
    pub color: Vec3,
    /// Whether that is multiplied by its solid's own colour.
    pub is_livery: bool,
    /// How many times its colour it gives off as light.
    pub glow: f32,
}

#[derive(Default)]
pub struct Facets(pub Vec<Facet>);

impl Facets {
    /// A part whose rings stand across Z, each with so many `sides`. There is one copy for each of `places`.
    pub fn body(&mut self, places: &[Affine3A], paint: Paint, sides: u32, rings: &[Ring]) -> &mut Self {
        self.loft(places, paint, sides, Vec3::X, rings)
    }

    /// A part whose rings are diamonds that stand across X. Their width is the wing's chord.
    pub fn wing(&mut self, places: &[Affine3A], paint: Paint, rings: &[Ring]) -> &mut Self {
        self.loft(places, paint, 4, Vec3::Z, rings)
    }

    fn loft(&mut self, places: &[Affine3A], paint: Paint, sides: u32, across: Vec3, rings: &[Ring]) -> &mut Self {
        // A ring of no size closes each end.
        let closed = |&[x, y, z, ..]: &Ring| [x, y, z, 0.0, 0.0];
        let rings = Vec::from_iter(
            rings.first().map(closed).into_iter().chain(rings.iter().copied()).chain(rings.last().map(closed)),
        );
        for place in places {
            let point = |[x, y, z, width, height]: Ring, side: u32| {
                let (sin, cos) = (TAU * (side % sides) as f32 / sides as f32).sin_cos();
                place.transform_point3(vec3(x, y, z) + across * width * cos + Vec3::Y * height * sin)
            };
            let quads = rings.windows(2).flat_map(|pair| (0..sides).map(move |side| (pair[0], pair[1], side)));
            let triangles = quads.flat_map(|(near, far, side)| {
                let [a, b, c, d] = [point(near, side), point(near, side + 1), point(far, side + 1), point(far, side)];
                [[a, b, c], [a, c, d]]
            });
            self.skin(triangles.filter(|&it| normal_of(it) != Vec3::ZERO).collect(), paint);
        }
        self
    }

    /// Adds a closed surface. Each facet learns which way its neighbours face, so that the shader can tell an outline.
    fn skin(&mut self, mut triangles: Vec<[Vec3; 3]>, Paint { color, is_livery, glow }: Paint) {
        if triangles.iter().map(|&[a, b, c]| a.dot(b.cross(c))).sum::<f32>() < 0.0 {
            triangles.iter_mut().for_each(|triangle| triangle.reverse());
        }
        let beyond = |from: Vec3, to: Vec3| {
            let has_edge = |it: &&[Vec3; 3]| (0..3).any(|nth| it[nth] == to && it[(nth + 1) % 3] == from);
            triangles.iter().find(has_edge).map_or(Vec3::ZERO, |&it| normal_of(it))
        };
        self.0.extend(triangles.iter().map(|&[a, b, c]| Facet {
            corners: [a, b, c].map(Into::into),
            neighbours: [beyond(b, c), beyond(c, a), beyond(a, b)].map(Into::into),
            normal: normal_of([a, b, c]).into(),
            color: color.into(),
            is_livery: is_livery.into(),
            glow,
        }));
    }
}

fn normal_of([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a).normalize_or_zero()
}
