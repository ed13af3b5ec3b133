//! A camera that orbits a point. Its frame comes from two angles, so looking straight up or down is
//! no special case.

use std::f64::consts::FRAC_PI_2;

use glam::{DVec2, DVec3, Vec3};

use crate::beams::Viewpoint;
use crate::scene::{self, Emitter, Scene};

#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pivot: DVec3,
    distance: f64,
    yaw: f64,
    pitch: f64,
    fov: f64,
    /// The eye that quads are built for, while it stays behind for study.
    pub frozen_eye: Option<Vec3>,
}

impl Camera {
    pub fn new(camera: &scene::Camera) -> Self {
        let sight = camera.look_at - camera.position;
        Self {
            pivot: camera.look_at,
            distance: sight.length(),
            // Subtracting from zero avoids −0, for which atan2 would turn the camera round.
            yaw: sight.x.atan2(0.0 - sight.z),
            pitch: sight.y.atan2(sight.x.hypot(sight.z)),
            fov: camera.fov.to_radians(),
            frozen_eye: None,
        }
    }

    /// Just behind an emitter's muzzle, looking the way it fires.
    pub fn on_line_of_fire(scene: &Scene, emitter: &Emitter, seconds: f64) -> Self {
        let (muzzle, direction) = (emitter.motion.at(seconds), emitter.direction.normalize());
        let behind = 1.5 * emitter.length + 4.0 * emitter.width;
        let position = muzzle - direction * behind;
        Self::new(&scene::Camera { position, look_at: muzzle + direction * 2.0 * behind, fov: scene.camera.fov })
    }

    /// Follows a drag, given as a fraction of the window's height.
    pub fn orbit(&mut self, drag: DVec2) {
        self.yaw += 3.0 * drag.x;
        self.pitch = (self.pitch - 3.0 * drag.y).clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    pub fn zoom(&mut self, notches: f64) {
        self.distance = (self.distance * 0.9_f64.powf(notches)).clamp(1e-2, 1e6);
    }

    pub fn set_frozen(&mut self, frozen: bool) {
        self.frozen_eye = frozen.then(|| self.viewpoint().eye);
    }

    pub fn viewpoint(&self) -> Viewpoint {
        let ((sin_yaw, cos_yaw), (sin_pitch, cos_pitch)) = (self.yaw.sin_cos(), self.pitch.sin_cos());
        let forward = DVec3::new(sin_yaw * cos_pitch, sin_pitch, -cos_yaw * cos_pitch);
        let right = DVec3::new(cos_yaw, 0.0, sin_yaw);
        Viewpoint {
            eye: (self.pivot - forward * self.distance).as_vec3(),
            right: right.as_vec3(),
            up: right.cross(forward).as_vec3(),
            forward: forward.as_vec3(),
            fov: self.fov as f32,
            frozen_eye: self.frozen_eye,
        }
    }

    /// The nearest visible target under a pixel, or within a few pixels of it: they move.
    pub fn pick(&self, scene: &Scene, seconds: f64, pixel: DVec2, viewport: DVec2) -> Option<usize> {
        const SLACK_PIXELS: f32 = 12.0;
        let view = self.viewpoint();
        let half_extent = view.half_extent(viewport.as_vec2());
        let across = (2.0 * pixel / viewport - 1.0).as_vec2() * half_extent;
        let ray = (view.forward + view.right * across.x - view.up * across.y).normalize();
        let slack = SLACK_PIXELS * 2.0 * half_extent.y / viewport.y as f32;

        let under = scene.targets.iter().enumerate().filter_map(|(index, target)| {
            let offset = target.motion.at(seconds).as_vec3() - view.eye;
            let range = offset.dot(ray);
            let touched = offset.cross(ray).length() <= target.radius as f32 + slack * range;
            (target.visible && range > 0.0 && touched).then_some((index, range))
        });
        under.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }
}
