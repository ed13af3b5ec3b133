//! A rectangle of the picture, and the view that it shows. Most frames have one, which fills the picture.

use ash::vk;
use glam::{DVec2, DVec3};
use homing_beams::{Technique, View};

use crate::app::camera::Viewpoint;
use crate::app::scene::{Fog, Playback};
use crate::app::shared::CameraParams;

#[derive(Clone, Copy)]
pub struct Pane {
    pub area: vk::Rect2D,
    pub viewpoint: Viewpoint,
    /// The technique that draws every beam, in place of its emitter's.
    pub technique: Option<Technique>,
}

impl Pane {
    /// As the library takes it, and as the scenery's shaders do.
    pub fn view(&self, fog: Option<Fog>) -> (View, CameraParams) {
        let (viewpoint, (corner, size)) = (&self.viewpoint, corner_and_size(self.area));
        let viewport = vk::Viewport::default().x(corner.x as f32).y(corner.y as f32).max_depth(1.0);
        let view = viewpoint.view(self.area.extent).viewport(viewport.width(size.x as f32).height(size.y as f32));
        let half_extent = viewpoint.half_extent(self.area.extent);
        let camera = CameraParams {
            eye: viewpoint.eye.as_vec3().into(),
            pixel: (2.0 * half_extent.y / size.y) as f32,
            right: viewpoint.right.as_vec3().into(),
            up: viewpoint.up.as_vec3().into(),
            forward: viewpoint.forward.as_vec3().into(),
            half_extent: half_extent.as_vec2().into(),
            fog: fog.map_or([0.0, 1.0, 0.0, 0.0], Fog::terms).map(|term| term as f32),
        };
        (view.technique(self.technique).fog(fog.map(Fog::for_library)), camera)
    }

    /// The pixel that a point lands on, if it is in front of the camera.
    pub fn project(&self, point: DVec3) -> Option<DVec2> {
        let (view, (corner, size)) = (&self.viewpoint, corner_and_size(self.area));
        let offset = point - view.eye;
        let depth = offset.dot(view.forward);
        let reach = view.half_extent(self.area.extent) * if view.lens.is_orthographic() { 1.0 } else { depth };
        let ndc = DVec2::new(offset.dot(view.right), -offset.dot(view.up)) / reach;
        (depth > 1e-3).then(|| corner + size * (ndc + 1.0) / 2.0)
    }

    pub fn contains(&self, pixel: DVec2) -> bool {
        let (corner, size) = corner_and_size(self.area);
        pixel.cmpge(corner).all() && pixel.cmple(corner + size).all()
    }

    /// How far a ray goes to reach a point.
    pub fn range_of(&self, point: DVec3) -> f64 {
        let offset = point - self.viewpoint.eye;
        if self.viewpoint.lens.is_orthographic() { offset.dot(self.viewpoint.forward) } else { offset.length() }
    }

    /// The nearest visible target under a pixel, or within `slack` pixels of it, and its range.
    pub fn pick(&self, playback: &Playback, lag: f64, pixel: DVec2, slack: f64) -> Option<(usize, f64)> {
        let (view, (corner, size)) = (&self.viewpoint, corner_and_size(self.area));
        let half_extent = view.half_extent(self.area.extent);
        let ndc = self.contains(pixel).then(|| 2.0 * (pixel - corner) / size - 1.0)?;
        let across = ndc * half_extent;
        let across = view.right * across.x - view.up * across.y;
        let is_parallel = view.lens.is_orthographic();
        let (start, ray) = if is_parallel {
            (view.eye + across, view.forward)
        } else {
            (view.eye, (view.forward + across).normalize())
        };
        let slack = slack * 2.0 * half_extent.y / size.y;

        let under = playback.shown_targets(lag).filter_map(|(index, target, centre)| {
            let offset = centre - start;
            let slack = slack * if is_parallel { 1.0 } else { offset.dot(ray).max(0.0) };
            let (range, is_touched) = match target.size {
                None => {
                    // Of a capsule's spheres, this is the one that the ray passes nearest.
                    let (upright, half) = (DVec3::Y.reject_from_normalized(ray), target.line() / 2.0);
                    let offset = offset
                        - DVec3::Y * (offset.dot(upright) / upright.length_squared().max(1e-12)).clamp(-half, half);
                    (offset.dot(ray), offset.cross(ray).length() <= target.radius? + slack)
                }
                Some(size) => {
                    let [a, b] = [-1.0, 1.0].map(|side| (offset + side * (size / 2.0 + slack)) / ray);
                    (a.min(b).max_element(), a.min(b).max_element() <= a.max(b).min_element())
                }
            };
            (range > 0.0 && is_touched).then_some((index, range))
        });
        under.min_by(|a, b| a.1.total_cmp(&b.1))
    }
}

pub fn corner_and_size(vk::Rect2D { offset, extent }: vk::Rect2D) -> (DVec2, DVec2) {
    (DVec2::new(offset.x.into(), offset.y.into()), DVec2::new(extent.width.into(), extent.height.into()))
}
