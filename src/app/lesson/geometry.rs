//! Where the shaders put a beam's quad and its vectors, worked out again on the CPU so that labels can point
//! at them. The names are those of `shaders/lib`.
#![allow(non_snake_case)]

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};
use homing_beams::{Anchor, Technique};

use crate::app::camera::Viewpoint;
use crate::app::scene::Emitter;

#[derive(Clone, Copy)]
pub struct Beam {
    pub c: DVec3,
    pub a: DVec3,
    pub w: f64,
    pub l: f64,
}

/// A parallelogram, and the unit vectors U and V that it was built with, which start at `base`.
pub struct Quad {
    centre: DVec3,
    edges: [DVec3; 2],
    pub base: DVec3,
    pub U: DVec3,
    pub V: Option<DVec3>,
}

impl Quad {
    pub fn corner(&self, s: f64, t: f64) -> DVec3 {
        self.centre + self.edges[0] * (s - 0.5) + self.edges[1] * (t - 0.5)
    }
}

impl Beam {
    /// An emitter's beam, measured from `origin`, if that is so slow that it stays at the muzzle, as it was fired.
    pub fn standing(emitter: &Emitter, origin: DVec3, seconds: f64) -> Option<Self> {
        let Emitter { speed, lifetime, width, motion, .. } = *emitter;
        let stays = speed.min > 0.0
            && speed.max * lifetime.max < 0.01 * width
            && emitter.homing.is_none()
            && !emitter.has_forces();
        let is_alone = emitter.spread == 0.0 && emitter.radius == 0.0 && motion.travel(seconds) == DVec3::ZERO;
        let is_plain = !emitter.aim && emitter.anchor == Anchor::Centre && emitter.width_over_life.is_none();
        let a = emitter.direction?.normalize();
        (stays && is_alone && is_plain).then(|| Self {
            c: motion.position - origin,
            a,
            w: width,
            l: emitter.length.max(width),
        })
    }

    /// An orthographic view has no eye, so it gets one far off, straight in front of the beam.
    pub fn eye(&self, view: &Viewpoint) -> DVec3 {
        if view.lens.is_orthographic() { self.c - view.forward * 1e6 * self.l } else { view.eye }
    }

    /// Between its axis and the line of sight, in degrees. From straight behind it is 0.
    pub fn angle(&self, E: DVec3) -> f64 {
        (self.c - E).normalize_or(self.a).angle_between(self.a).to_degrees()
    }

    /// Points round its true outline, or none if the eye is inside it.
    pub fn outline(&self, E: DVec3) -> Vec<DVec3> {
        let Some(Quad { centre, edges: [x, y], .. }) = self.exact(E) else { return Vec::new() };
        (0..=96)
            .map(|nth| DVec2::from_angle(TAU * f64::from(nth) / 96.0) / 2.0)
            .map(|it| centre + x * it.x + y * it.y)
            .collect()
    }

    pub fn quads(&self, technique: Technique, E: DVec3) -> Vec<Quad> {
        let Self { c, a, w, l } = *self;
        let to_eye = (E - c).normalize_or(a);
        let any_across = |v: DVec3| if v.y.abs() < 0.999 { DVec3::Y } else { DVec3::NEG_Z }.cross(v).normalize();
        let sprite = |edges, U, V| Quad { centre: c, edges, base: c, U, V };
        match technique {
            Technique::Billboard => {
                let U = any_across(to_eye);
                vec![sprite([-U * w, U.cross(to_eye) * w], U, Some(U.cross(to_eye)))]
            }
            Technique::Stretched => {
                let U = to_eye.cross(a).normalize_or_zero();
                vec![sprite([U * w, -a * l], U, None)]
            }
            Technique::Crossed => {
                let (U, V) = (any_across(a), a.cross(any_across(a)));
                [[U * w, -a * l], [V * w, -a * l], [U * w, V * w]].map(|edges| sprite(edges, U, Some(V))).into()
            }
            Technique::Classic => vec![self.classic(E)],
            _ => self.exact(E).into_iter().collect(),
        }
    }

    fn classic(&self, E: DVec3) -> Quad {
        let Self { c, a, w, l } = *self;
        let P = c - a * (l - w) / 2.0;
        let to_eye = (E - P).normalize_or(a);
        let spare = to_eye.cross(if to_eye.y.abs() < 0.9 { DVec3::Y } else { DVec3::X });
        let U = Some(to_eye.cross(a)).filter(|U| U.length_squared() >= 1e-10).unwrap_or(spare).normalize();
        let V = to_eye.cross(U);
        Quad { centre: c, edges: [U * w, V * w - a * (l - w)], base: P, U, V: Some(V) }
    }

    /// Its U and V are given as they lie once the scaling is undone.
    fn exact(&self, E: DVec3) -> Option<Quad> {
        let Self { c, a, w, l } = *self;
        let scale = |v: DVec3, across: f64, along: f64| v * across + a * v.dot(a) * (along - across);
        let e = scale(E - c, 2.0 / w, 2.0 / l);
        let D = Some(e.length()).filter(|D| D * D >= 1.002)?;
        let W = -e / D;
        let U = Some(a.cross(W))
            .filter(|U| U.length_squared() >= 1e-6)
            .unwrap_or(DVec3::new(W.z + 1e-15, 0.0, -W.x))
            .normalize();
        let edges = [U, U.cross(W)].map(|it| scale(it, w, l) * D / (D * D - 1.0).sqrt());
        Some(Quad { centre: c, edges, base: c, U: edges[0].normalize(), V: Some(edges[1].normalize()) })
    }
}
