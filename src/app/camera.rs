//! A camera that orbits a point. Its frame comes from two angles, so looking straight up or down is
//! no special case. It is placed as at the time 0, and travels as far as the scene's camera does.

use std::f64::consts::FRAC_PI_2;

use ash::vk;
use glam::{DMat4, DVec2, DVec3, DVec4};
use homing_beams::View;

use crate::app::scene::{self, Emitter, Lens, Scene, Swing, limits};
use crate::app::shared::{FAR, NEAR};

#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pivot: DVec3,
    distance: f64,
    yaw: f64,
    pitch: f64,
    lens: Lens,
    /// It goes on while the user orbits. `swung` is how far it has come, in radians.
    swing: Option<Swing>,
    swung: f64,
    /// The view that quads are built for, while it stays behind for study.
    frozen: Option<DMat4>,
    has_ridden: bool,
}

/// `eye` is measured from the floating `origin`. `right`, `up` and `forward` are perpendicular unit vectors.
#[derive(Clone, Copy, Debug)]
pub struct Viewpoint {
    pub origin: DVec3,
    pub eye: DVec3,
    pub right: DVec3,
    pub up: DVec3,
    pub forward: DVec3,
    pub lens: Lens,
    frozen: Option<DMat4>,
}

impl Camera {
    pub fn new(camera: &scene::Camera) -> Self {
        Self { swing: camera.swing, ..Self::looking(camera.motion.position, camera.look_at, camera.lens()) }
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
            swing: None,
            swung: 0.0,
            frozen: None,
            has_ridden: false,
        }
    }

    /// Just behind an emitter's muzzle, looking the way it fires.
    pub fn on_line_of_fire(scene: &Scene, emitter: &Emitter, seconds: f64) -> Self {
        let muzzle = emitter.motion.at(seconds) - scene.camera.motion.travel(seconds);
        let aimed_at = scene.targets.iter().find(|it| emitter.aim && emitter.targets.first() == Some(&it.name));
        let sight = aimed_at.map(|target| target.motion.at(seconds) - emitter.motion.at(seconds));
        let direction = sight.or(emitter.direction).and_then(DVec3::try_normalize).unwrap_or(DVec3::NEG_Z);
        // Panes are framed for the camera's own distance.
        if scene.lesson.has_panes() {
            let mut camera = Self::new(&scene.camera);
            camera.look_along(direction, camera.pivot);
            return camera;
        }
        let behind = 1.5 * emitter.length + 4.0 * emitter.width;
        Self::looking(muzzle - direction * behind, muzzle + direction * 2.0 * behind, scene.camera.lens())
    }

    /// Above this camera and to its right, looking at its line of sight, with the quads still built for it.
    pub fn outside(mut self) -> Self {
        if !self.is_frozen() {
            self.set_frozen(true);
        }
        let Viewpoint { eye, right, up, forward, .. } = self.moved_by(DVec3::ZERO);
        let middle = self.pivot.lerp(eye, 0.24);
        let from = middle + self.distance * (1.7 * up + 1.1 * right - 0.7 * forward);
        let lens =
            if self.lens.is_orthographic() { Lens::Orthographic(1.3 * self.distance) } else { Lens::Perspective(35.0) };
        Self { frozen: self.frozen, ..Self::looking(from, middle, lens) }
    }

    /// Keeps its distance, and looks at `pivot` along this unit vector.
    pub fn look_along(&mut self, sight: DVec3, pivot: DVec3) {
        *self = Self { frozen: self.frozen, ..Self::looking(pivot - sight * self.distance, pivot, self.lens) };
    }

    /// Looks at a point that moves. It comes to this distance the first time, and after that the user may orbit and zoom.
    pub fn ride(&mut self, pivot: DVec3, distance: f64) {
        self.pivot = pivot;
        if !std::mem::replace(&mut self.has_ridden, true) && !self.lens.is_orthographic() {
            self.distance = distance;
        }
    }

    /// Writes its view into a scene's camera, in round numbers.
    pub fn store(&self, camera: &mut scene::Camera) {
        // A file cannot say which way a camera faces that looks straight down, so it is tilted a little.
        let level = Self { swung: 0.0, pitch: self.pitch.clamp(1e-3 - FRAC_PI_2, FRAC_PI_2 - 1e-3), ..*self };
        let scale = 10_f64.powi(5 - self.distance.log10().floor() as i32);
        let round = |number: f64| (number * scale).round() / scale + 0.0;
        (camera.motion.position, camera.look_at) = (level.moved_by(DVec3::ZERO).eye.map(round), self.pivot.map(round));
        camera.swing = self.swing;
        if let Lens::Orthographic(height) = self.lens {
            camera.height = Some(height);
        }
    }

    pub fn swing_to(&mut self, seconds: f64) {
        self.swung = self.swing.map_or(0.0, |swing| swing.at(seconds));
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

    /// Where it is at this time of a scene, measured from `origin`.
    pub fn viewpoint(&self, scene: &Scene, origin: DVec3, seconds: f64) -> Viewpoint {
        self.seen_from(origin, scene.camera.motion.travel(seconds))
    }

    /// After it has come the way `travel`.
    pub fn seen_from(&self, origin: DVec3, travel: DVec3) -> Viewpoint {
        let viewpoint = self.moved_by(travel - origin);
        // It is rounded here, once, so that the scenery and the beams agree on where the eye is.
        Viewpoint { origin, eye: viewpoint.eye.as_vec3().as_dvec3(), ..viewpoint }
    }

    fn moved_by(&self, offset: DVec3) -> Viewpoint {
        let ((sin_yaw, cos_yaw), (sin_pitch, cos_pitch)) = ((self.yaw - self.swung).sin_cos(), self.pitch.sin_cos());
        let forward = DVec3::new(sin_yaw * cos_pitch, sin_pitch, -cos_yaw * cos_pitch);
        let right = DVec3::new(cos_yaw, 0.0, sin_yaw);
        let eye = self.pivot + offset - forward * self.distance;
        let frozen = self.frozen.map(|view| view * DMat4::from_translation(-offset));
        Viewpoint { origin: DVec3::ZERO, eye, right, up: right.cross(forward), forward, lens: self.lens, frozen }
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

    /// The one that quads are built for: itself, unless it is frozen.
    pub fn shaping(&self) -> Self {
        let Some(camera) = self.frozen.map(|view| view.inverse()) else { return *self };
        let [right, up, back, eye] = [0, 1, 2, 3].map(|column| camera.col(column).truncate());
        Self { eye, right, up, forward: -back, ..*self }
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
