//! A camera that orbits a point. Its frame comes from two angles, so looking straight up or down is
//! no special case. It is placed as at the time 0, and travels as far as the scene's camera does.

use std::f64::consts::FRAC_PI_2;

use ash::vk;
use glam::{DMat4, DVec2, DVec3, DVec4};
use homing_beams::View;

use crate::app::scene::{self, Emitter, Lens, Playback, Scene, limits};
use crate::app::shared::{FAR, NEAR};

#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pivot: DVec3,
    distance: f64,
    yaw: f64,
    pitch: f64,
    lens: Lens,
    /// The view that quads are built for, while it stays behind for study.
    frozen: Option<DMat4>,
}

/// `eye` is measured from the floating `origin`. `right`, `up` and `forward` are perpendicular unit vectors.
#[derive(Clone, Copy, Debug)]
pub struct Viewpoint {
    pub origin: DVec3,
    pub eye: DVec3,
    pub right: DVec3,
    pub up: DVec3,
    pub forward: DVec3,
    lens: Lens,
    frozen: Option<DMat4>,
}

impl Camera {
    pub fn new(camera: &scene::Camera) -> Self {
        Self::looking(camera.motion.position, camera.look_at, camera.lens())
    }

    pub fn looking(from: DVec3, at: DVec3, lens: Lens) -> Self {
        let sight = at - from;
        Self {
            pivot: at,
            distance: sight.length(),
            // Subtracting from zero avoids −0, for which atan2 would turn the camera round.
            yaw: sight.x.atan2(0.0 - sight.z),
            pitch: sight.y.atan2(sight.x.hypot(sight.z)),
            lens,
            frozen: None,
        }
    }

    /// Just behind an emitter's muzzle, looking the way it fires.
    pub fn on_line_of_fire(scene: &Scene, emitter: &Emitter, seconds: f64) -> Self {
        let muzzle = emitter.motion.at(seconds) - scene.camera.motion.travel(seconds);
        let aimed_at = scene.targets.iter().find(|it| emitter.aim && emitter.targets.first() == Some(&it.name));
        let sight = aimed_at.map(|target| target.motion.at(seconds) - emitter.motion.at(seconds));
        let direction = sight.or(emitter.direction).and_then(DVec3::try_normalize).unwrap_or(DVec3::NEG_Z);
        let behind = 1.5 * emitter.length + 4.0 * emitter.width;
        Self::looking(muzzle - direction * behind, muzzle + direction * 2.0 * behind, scene.camera.lens())
    }

    /// Follows a drag, given as a fraction of the window's height.
    pub fn orbit(&mut self, drag: DVec2) {
        self.yaw += 3.0 * drag.x;
        self.pitch = (self.pitch - 3.0 * drag.y).clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    pub fn zoom(&mut self, notches: f64) {
        let factor = 0.9_f64.powf(notches);
        match &mut self.lens {
            Lens::Perspective(_) => self.distance = (self.distance * factor).clamp(1e-2, 1e6),
            // Coming closer would change nothing.
            Lens::Orthographic(height) => {
                *height = (*height * factor).clamp(*limits::VIEW_HEIGHT.start(), *limits::VIEW_HEIGHT.end())
            }
        }
    }

    pub fn is_frozen(&self) -> bool {
        self.frozen.is_some()
    }

    pub fn set_frozen(&mut self, frozen: bool) {
        self.frozen = frozen.then(|| self.moved_by(DVec3::ZERO).matrix());
    }

    /// For a frame that is `lag` steps behind the simulation.
    pub fn viewpoint(&self, playback: &Playback, lag: f64) -> Viewpoint {
        self.seen_from(playback.origin, playback.scene.camera.motion.travel(playback.seconds(lag)))
    }

    /// After it has come the way `travel`.
    pub fn seen_from(&self, origin: DVec3, travel: DVec3) -> Viewpoint {
        let viewpoint = self.moved_by(travel - origin);
        // It is rounded here, once, so that the scenery and the beams agree on where the eye is.
        Viewpoint { origin, eye: viewpoint.eye.as_vec3().as_dvec3(), ..viewpoint }
    }

    fn moved_by(&self, offset: DVec3) -> Viewpoint {
        let ((sin_yaw, cos_yaw), (sin_pitch, cos_pitch)) = (self.yaw.sin_cos(), self.pitch.sin_cos());
        let forward = DVec3::new(sin_yaw * cos_pitch, sin_pitch, -cos_yaw * cos_pitch);
        let right = DVec3::new(cos_yaw, 0.0, sin_yaw);
        let eye = self.pivot + offset - forward * self.distance;
        let frozen = self.frozen.map(|view| view * DMat4::from_translation(-offset));
        Viewpoint { origin: DVec3::ZERO, eye, right, up: right.cross(forward), forward, lens: self.lens, frozen }
    }

    /// The nearest visible target under a pixel, or within a few pixels of it: they move.
    pub fn pick(&self, playback: &Playback, lag: f64, pixel: DVec2, extent: vk::Extent2D) -> Option<usize> {
        const SLACK_PIXELS: f64 = 12.0;
        let (view, viewport) = (self.viewpoint(playback, lag), DVec2::new(extent.width.into(), extent.height.into()));
        let half_extent = view.half_extent(extent);
        let across = (2.0 * pixel / viewport - 1.0) * half_extent;
        let across = view.right * across.x - view.up * across.y;
        let is_parallel = self.lens.is_orthographic();
        let (start, ray) = if is_parallel {
            (view.eye + across, view.forward)
        } else {
            (view.eye, (view.forward + across).normalize())
        };
        let slack = SLACK_PIXELS * 2.0 * half_extent.y / viewport.y;

        let under = playback.shown_targets(lag).filter_map(|(index, target, centre)| {
            let offset = centre - start;
            let slack = slack * if is_parallel { 1.0 } else { offset.dot(ray).max(0.0) };
            let (range, is_touched) = match target.size {
                None => (offset.dot(ray), offset.cross(ray).length() <= target.radius? + slack),
                Some(size) => {
                    let [a, b] = [-1.0, 1.0].map(|side| (offset + side * (size / 2.0 + slack)) / ray);
                    (a.min(b).max_element(), a.min(b).max_element() <= a.max(b).min_element())
                }
            };
            (range > 0.0 && is_touched).then_some((index, range))
        });
        under.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }
}

impl Viewpoint {
    /// Half the width and height of the view, one metre deep.
    pub fn half_extent(&self, extent: vk::Extent2D) -> DVec2 {
        let half_height = match self.lens {
            Lens::Perspective(fov) => (fov.to_radians() / 2.0).tan(),
            Lens::Orthographic(height) => height / 2.0,
        };
        DVec2::new(f64::from(extent.width) / f64::from(extent.height), 1.0) * half_height
    }

    /// The camera that the scenery is drawn with, as the library takes it.
    pub fn view(&self, extent: vk::Extent2D) -> View {
        // Vulkan's y points down. The depth buffer gets NEAR / depth in perspective, and else depth / FAR.
        let (scale, depth) = (1.0 / self.half_extent(extent), -DVec4::Z);
        let (z, w) = match self.lens {
            Lens::Perspective(_) => (DVec4::W * f64::from(NEAR), depth),
            Lens::Orthographic(_) => (depth / f64::from(FAR), DVec4::W),
        };
        let projection = DMat4::from_cols(DVec4::X * scale.x, DVec4::Y * -scale.y, z, w).transpose();
        View::new(self.matrix().to_cols_array(), projection.to_cols_array(), extent)
            .frozen_view(self.frozen.map(|view| view.to_cols_array()))
    }

    fn matrix(&self) -> DMat4 {
        let [x, y, z] = [self.right, self.up, -self.forward].map(|axis| axis.extend(-axis.dot(self.eye)));
        DMat4::from_cols(x, y, z, DVec4::W).transpose()
    }
}
