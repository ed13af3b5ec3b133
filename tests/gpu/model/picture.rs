//! The linear light of `exact` beams, on black.

use std::iter::Sum;
use std::ops::Mul;

use glam::{DMat3, DVec3};

use super::{Fate, Flight, Scene};
use crate::support::{Beam, PIXEL, Picture};

impl Scene {
    pub fn render(&self, time: f64) -> Picture {
        assert!(self.targets.iter().all(|it| it.visible == Some(false)), "the model does not cover visible targets");
        assert!(self.ground.is_none(), "the model does not cover the ground's picture");
        let forward = (self.camera.look_at - self.camera.position).normalize();
        let right = forward.cross(DVec3::Y).normalize();
        let to_view = DMat3::from_cols(right, right.cross(forward), -forward).transpose();

        let in_view = |Flight { emitter, position, velocity, fate, birth, age, .. }| {
            assert!(emitter.inherit == 0.0, "the model does not cover the picture of a beam that inherits");
            let (speed, spent, since) = (velocity.length(), age / emitter.lifetime, time - birth - age);
            let mut width = emitter.width * on_curve(&emitter.width_over_life, spent, 1.0);
            let (mut length, mut centre) = ((emitter.length + emitter.stretch * speed).max(width), position);
            if emitter.anchor.is_some() {
                // The model covers a beam that runs into a target only if that stands still.
                length = (length - speed * since).min(speed * age);
                (width, centre) = (width.min(length), position - velocity.normalize() * length / 2.0);
            }
            let centre = to_view * (centre - self.camera.at(time));
            let color = emitter.color * on_curve(&emitter.color_over_life, spent, DVec3::ONE);
            (fate == Fate::Alive || (fate == Fate::Hit && emitter.anchor.is_some() && length > 0.0)).then(|| {
                assert!(width >= 3.0 * PIXEL * -centre.z, "the model does not cover a beam under 3 pixels wide");
                (Beam { centre, axis: to_view * velocity.normalize(), width, length }, color)
            })
        };
        let beams: Vec<_> = self.simulate(time).into_iter().filter_map(in_view).collect();
        Picture::trace(|ray| beams.iter().map(|(beam, color)| beam.glow(ray, f64::INFINITY) * color).sum::<DVec3>())
    }
}

/// Each point weighs by how near it is.
fn on_curve<T: Copy + Mul<f64, Output = T> + Sum>(points: &Option<Vec<T>>, t: f64, without: T) -> T {
    let Some(points) = points else { return without };
    let weight = |index: usize| (1.0 - (t * (points.len() - 1) as f64 - index as f64).abs()).max(0.0);
    points.iter().enumerate().map(|(index, &point)| point * weight(index)).sum()
}
