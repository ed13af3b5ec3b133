//! What the shaders need to know of a view. All of it is worked out from its two matrices, in float64.

use ash::vk;
use glam::{DMat3, DMat4, DVec3, DVec4, Vec4Swizzles};

use super::shared::ViewParams;
use crate::error::{UNSIGNED, check, require};
use crate::gpu::pixels_of;
use crate::{Fog, Result, Technique, View};

/// In perspective, quads are clipped at this depth in metres, whatever the host's near plane. A
/// quad's own depth says nothing about its beam's.
const CLIP_DEPTH: f64 = 0.01;

/// A view that has been checked.
#[derive(Clone, Copy)]
pub struct CheckedView {
    pub params: ViewParams,
    /// Its height is positive.
    pub viewport: vk::Viewport,
    pub technique: Option<Technique>,
    pub exposure: f32,
}

impl CheckedView {
    pub fn new(view: &View, limits: &vk::PhysicalDeviceLimits) -> Result<Self> {
        let (mut projection, mut viewport) = (DMat4::from_cols_array(&view.projection), view.viewport);
        // A negative height turns the picture over. The matrix can do that instead.
        if viewport.height < 0.0 {
            viewport = viewport.y(viewport.y + viewport.height).height(-viewport.height);
            projection = DMat4::from_scale(DVec3::new(1.0, -1.0, 1.0)) * projection;
        }
        check_viewport(&viewport, limits)?;
        check("exposure", &[view.exposure], UNSIGNED)?;

        let lens = ViewBasis::new("view", &view.view, projection, view.left_handed)?;
        let frozen = view
            .frozen_view
            .map(|frozen| ViewBasis::new("frozen_view", &frozen, projection, view.left_handed))
            .transpose()?;
        let shaping = frozen.as_ref().unwrap_or(&lens);
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| lens.offset_to_clip.row(row));
        let size = glam::dvec2(viewport.width.into(), viewport.height.into());

        // How far one pixel reaches along each axis of the screen, at a depth of 1.
        let ndc_to_ray = DMat3::from_cols(x.xyz(), y.xyz(), lens.forward).transpose().inverse();
        let pixel = 2.0 * (ndc_to_ray.x_axis.length() / size.x).max(ndc_to_ray.y_axis.length() / size.y);

        // This row of the inverse takes a point in NDC to its depth or, in perspective, to 1 / depth.
        let unproject = lens.offset_to_clip.inverse().transpose();
        let from_ndc = if lens.is_orthographic { unproject * lens.forward.extend(0.0) } else { unproject.w_axis };
        let planes = glam::dvec2(from_ndc.w, from_ndc.z + from_ndc.w);
        let (near, clip_depths) = if lens.is_orthographic {
            // A plane that is tilted is at other depths toward the sides.
            let tilt = from_ndc.xy().abs().element_sum();
            (planes.min_element(), [planes.min_element() + tilt, planes.max_element() - tilt])
        } else {
            (0.0, [CLIP_DEPTH, f32::MAX.into()])
        };
        let pixels_a_metre = |row: DVec4, side: f64| row.xyz().reject_from(lens.forward).length() * side / 2.0;

        let z = if lens.is_orthographic { z } else { DVec4::W * CLIP_DEPTH };
        let area = pixels_of(viewport);
        let params = ViewParams {
            offset_to_clip: DMat4::from_cols(x, y, z, w).transpose().as_mat4().to_cols_array(),
            eye: lens.eye.as_vec3().into(),
            near: near as f32,
            quads_eye: (shaping.eye - lens.eye).as_vec3().into(),
            pixel: pixel as f32,
            right: lens.right.as_vec3().into(),
            up: lens.up.as_vec3().into(),
            forward: lens.forward.as_vec3().into(),
            quads_forward: shaping.forward.as_vec3().into(),
            orthographic: lens.is_orthographic.into(),
            layer: 0,
            nth_sample: 0,
            corner: [area.offset.x as u32, area.offset.y as u32],
            viewport: size.as_vec2().into(),
            clip_depths: clip_depths.map(|depth| depth as f32),
            focal_length: pixels_a_metre(x, size.x).max(pixels_a_metre(y, size.y)) as f32,
            fog: fog_terms(view.fog)?,
            ndc_to_ray: ndc_to_ray.as_mat3().to_cols_array(),
            sides: [w + x, w - x, w + y, w - y].map(|side| (side / side.xyz().length()).as_vec4().into()),
            depth_row: (pixel_to_ndc(&within(viewport, area)).transpose() * from_ndc).as_vec4().into(),
        };
        let is_finite = bytemuck::cast_slice::<_, f32>(&[params]).iter().all(|number| number.is_finite());
        require(is_finite, "projection", "a perspective or orthographic matrix that can be inverted")?;
        Ok(Self { params, viewport, technique: view.technique, exposure: view.exposure })
    }
}

/// Where a camera is, and which way it looks.
struct ViewBasis {
    is_orthographic: bool,
    eye: DVec3,
    right: DVec3,
    up: DVec3,
    forward: DVec3,
    /// Scaled so that w is the depth in metres or, in an orthographic view, 1.
    offset_to_clip: DMat4,
}

impl ViewBasis {
    fn new(name: &'static str, view: &[f64; 16], projection: DMat4, left_handed: bool) -> Result<Self> {
        let view = DMat4::from_cols_array(view);
        let is_usable = view.is_finite() && view.determinant().is_normal() && view.row(3).abs_diff_eq(DVec4::W, 1e-4);
        require(is_usable, name, "a matrix that turns and moves, given column by column")?;
        let is_usable = projection.is_finite() && projection.determinant().is_normal();
        require(is_usable, "projection", "a perspective or orthographic matrix that can be inverted")?;

        let (camera, to_clip) = (view.inverse(), projection * view);
        let [x, y, w] = [0, 1, 3].map(|row| to_clip.row(row));
        let is_orthographic = projection.row(3).xyz() == DVec3::ZERO;
        let (eye, forward, scale) = if is_orthographic {
            // Rays run along the one direction that moves neither x nor y.
            let along = x.xyz().cross(y.xyz()).normalize();
            let ahead = if left_handed { camera.z_axis } else { -camera.z_axis };
            (camera.w_axis.xyz(), along * along.dot(ahead.xyz()).signum(), w.w)
        } else {
            // The eye is where x, y and w are all 0.
            let eye = DMat3::from_cols(x.xyz(), y.xyz(), w.xyz()).transpose().inverse() * -DVec3::new(x.w, y.w, w.w);
            (eye, w.xyz().normalize(), w.xyz().length())
        };
        let offset_to_clip = to_clip * DMat4::from_translation(eye) / scale;
        let (right, up) = (camera.x_axis.xyz().normalize(), camera.y_axis.xyz().normalize());
        Ok(Self { is_orthographic, eye, right, up, forward, offset_to_clip })
    }
}

fn check_viewport(viewport: &vk::Viewport, limits: &vk::PhysicalDeviceLimits) -> Result<()> {
    let &vk::Viewport { x, y, width, height, min_depth, max_depth } = viewport;
    let ([widest, highest], [least, most]) = (limits.max_viewport_dimensions, limits.viewport_bounds_range);
    check("viewport.width", &[width], 1.0..=widest as f32)?;
    check("viewport.height", &[height], 1.0..=highest as f32)?;
    check("viewport", &[x, y, x + width, y + height], least..=most)?;
    check("viewport's depth range", &[min_depth, max_depth], 0.0..=1.0)?;
    require(min_depth != max_depth, "viewport.max_depth", "other than `min_depth`; it is usually 1")
}

/// The same viewport, in an image that starts at the corner of `area`.
pub fn within(viewport: vk::Viewport, area: vk::Rect2D) -> vk::Viewport {
    viewport.x(viewport.x - area.offset.x as f32).y(viewport.y - area.offset.y as f32)
}

/// From a pixel's whole coordinates and the value in the depth buffer.
fn pixel_to_ndc(viewport: &vk::Viewport) -> DMat4 {
    let &vk::Viewport { x, y, width, height, min_depth, max_depth } = viewport;
    let middle = glam::vec3(x + width / 2.0 - 0.5, y + height / 2.0 - 0.5, min_depth).as_dvec3();
    let reach = glam::vec3(width / 2.0, height / 2.0, max_depth - min_depth).as_dvec3();
    DMat4::from_scale(1.0 / reach) * DMat4::from_translation(-middle)
}

/// As `shaders/common/fog.glsl` takes it.
fn fog_terms(fog: Option<Fog>) -> Result<[f32; 4]> {
    let density = |density: f32| check("fog.density", &[density], 0.0..=1e6).map(|()| density);
    Ok(match fog {
        None => [0.0, 1.0, 0.0, 0.0],
        Some(Fog::Linear { start, end }) => {
            check("fog.start", &[start], UNSIGNED).and(check("fog.end", &[end], start..=*UNSIGNED.end()))?;
            let span = (end - start).max(1e-3);
            [-1.0 / span, end / span, 0.0, 0.0]
        }
        Some(Fog::Exponential { density: it }) => [0.0, 1.0, density(it)?, 0.0],
        Some(Fog::ExponentialSquared { density: it }) => [0.0, 1.0, 0.0, density(it)?],
    })
}
