//! The host's camera, as the library takes it.

use ash::vk;

use crate::Technique;

/// A camera, and the part of the attachment that it draws to.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct View {
    /// From world space to view space, column by column, as `glam`'s `to_cols_array` gives it.
    pub view: [f64; 16],
    /// From view space to Vulkan's clip space, column by column: the one that you draw your solids with.
    ///
    /// Any perspective matrix will do: reversed, infinite, off-centre or jittered, and of either
    /// handedness. So will an orthographic one; see [`left_handed`](#structfield.left_handed).
    /// In perspective, its near plane does not cut beams.
    pub projection: [f64; 16],
    /// Whether the camera looks down +Z in view space. It matters only for an orthographic
    /// projection, where the matrix cannot tell that from reversed depth.
    pub left_handed: bool,
    /// The one that you draw your solids with. Its height may be negative.
    pub viewport: vk::Viewport,
    /// What fades distant beams away.
    pub fog: Option<Fog>,
    /// Multiplies all the light that is added to your picture, for a host whose light is pre-exposed. With multiview,
    /// the first view's counts. It leaves [`Instances`](crate::Instances) and their lights alone.
    pub exposure: f32,
    /// For study: another view matrix, for whose eye the quads are built, so that they can be seen
    /// from outside.
    pub frozen_view: Option<[f64; 16]>,
    /// For study: draws every beam with this technique, in place of its weapon's. With multiview, the first view's counts.
    pub technique: Option<Technique>,
}

/// The share of a beam's light that gets through, by its depth *z* along the view, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Fog {
    /// It falls in a straight line, from 1 to 0.
    Linear {
        /// The depth up to which it is 1.
        start: f32,
        /// The depth from which it is 0.
        end: f32,
    },
    /// exp(−density × *z*)
    Exponential {
        /// For each metre.
        density: f32,
    },
    /// exp(−(density × *z*)²)
    ExponentialSquared {
        /// For each metre.
        density: f32,
    },
}

impl View {
    /// A view of a whole attachment of this size, without fog. The matrices are `f32` or `f64`.
    pub fn new<T: Into<f64>>(view: [T; 16], projection: [T; 16], extent: vk::Extent2D) -> Self {
        let viewport = vk::Viewport::default().width(extent.width as f32).height(extent.height as f32).max_depth(1.0);
        Self {
            view: view.map(T::into),
            projection: projection.map(T::into),
            left_handed: false,
            viewport,
            fog: None,
            exposure: 1.0,
            frozen_view: None,
            technique: None,
        }
    }

    /// Sets [`left_handed`](#structfield.left_handed).
    #[must_use]
    pub fn left_handed(self, left_handed: bool) -> Self {
        Self { left_handed, ..self }
    }

    /// Sets [`viewport`](#structfield.viewport).
    #[must_use]
    pub fn viewport(self, viewport: vk::Viewport) -> Self {
        Self { viewport, ..self }
    }

    /// Sets [`fog`](#structfield.fog).
    #[must_use]
    pub fn fog(self, fog: Option<Fog>) -> Self {
        Self { fog, ..self }
    }

    /// Sets [`exposure`](#structfield.exposure).
    #[must_use]
    pub fn exposure(self, exposure: f32) -> Self {
        Self { exposure, ..self }
    }

    /// Sets [`frozen_view`](#structfield.frozen_view).
    #[must_use]
    pub fn frozen_view(self, frozen_view: Option<[f64; 16]>) -> Self {
        Self { frozen_view, ..self }
    }

    /// Sets [`technique`](#structfield.technique).
    #[must_use]
    pub fn technique(self, technique: Option<Technique>) -> Self {
        Self { technique, ..self }
    }
}
