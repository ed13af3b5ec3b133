//! The camera as the shaders see it.

use ash::vk;
use glam::{Mat4, Vec2, Vec3, Vec4};

use super::View;
use crate::scene::Fog;

/// In metres. Reversed float depth loses nothing by having it this close.
const NEAR: f32 = 0.01;

/// `right`, `up` and `forward` are perpendicular unit vectors.
#[derive(Clone, Copy, Debug)]
pub struct Viewpoint {
    pub eye: Vec3,
    pub right: Vec3,
    pub up: Vec3,
    pub forward: Vec3,
    /// Vertical, in radians.
    pub fov: f32,
    /// Builds the quads for this eye instead, to show them from outside.
    pub frozen_eye: Option<Vec3>,
}

impl Viewpoint {
    /// Half the width and height of the view, one metre deep.
    pub fn half_extent(&self, viewport: Vec2) -> Vec2 {
        viewport / viewport.y * (self.fov / 2.0).tan()
    }
}

impl View {
    pub fn new(viewpoint: &Viewpoint, extent: vk::Extent2D, fog: Option<Fog>) -> Self {
        let &Viewpoint { eye, right, up, forward, .. } = viewpoint;
        let viewport = Vec2::new(extent.width as f32, extent.height as f32);
        let half_extent = viewpoint.half_extent(viewport);
        // Vulkan's y points down. w is the depth in metres, so the depth buffer gets NEAR / depth.
        let rows = [
            (right / half_extent.x).extend(0.0),
            (-up / half_extent.y).extend(0.0),
            Vec4::W * NEAR,
            forward.extend(0.0),
        ];
        let fog = match fog {
            None => [0.0, 1.0, 0.0, 0.0],
            Some(Fog::Linear { start, end }) => [1.0 / (start - end), end / (end - start), 0.0, 0.0],
            Some(Fog::Exponential { density }) => [0.0, 1.0, density, 0.0],
            Some(Fog::ExponentialSquared { density }) => [0.0, 1.0, 0.0, density],
        };
        Self {
            offset_to_clip: Mat4::from_cols(rows[0], rows[1], rows[2], rows[3]).transpose().to_cols_array(),
            eye,
            near: NEAR,
            shape_eye: viewpoint.frozen_eye.unwrap_or(eye),
            pixel: 2.0 * half_extent.y / viewport.y,
            right,
            up,
            forward,
            half_extent,
            viewport,
            fog: fog.map(|term| term as f32),
        }
    }
}
