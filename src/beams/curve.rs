//! How a colour or a width changes over a beam's life, or along its trail.

use bytemuck::Zeroable;

use super::shared::{CURVE_POINTS, CurveParams};
use crate::Result;
use crate::error::{check, require};

/// A factor that changes from a start to an end. Its points are evenly spaced, with straight lines between.
///
/// ```
/// # use homing_beams::{Appearance, Curve};
/// // Full width for half its life, and then it dwindles.
/// let look = Appearance::default().width_over_life(Some(Curve::new(&[1.0, 1.0, 0.0])?));
/// # Ok::<(), homing_beams::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Curve<T> {
    points: [T; CURVE_POINTS as usize],
    count: usize,
}

impl<T: Copy> Curve<T> {
    /// The most points that a curve can have.
    pub const MOST_POINTS: usize = CURVE_POINTS as usize;

    /// It takes 1 to 8 points. Each number in them is from 0 to 10,000.
    pub fn new(points: &[T]) -> Result<Self> {
        require((1..=Self::MOST_POINTS).contains(&points.len()), "points", "from 1 to 8 in number")?;
        Ok(Self { points: std::array::from_fn(|index| points[index.min(points.len() - 1)]), count: points.len() })
    }

    /// The points that it was made from.
    pub fn points(&self) -> &[T] {
        &self.points[..self.count]
    }
}

/// The two curves that go together: over a life, or along a trail.
#[derive(Clone, Copy, Default)]
pub(super) struct Curves(pub Option<Curve<[f32; 3]>>, pub Option<Curve<f32>>);

impl Curves {
    pub fn check(self, [color_name, width_name]: [&'static str; 2]) -> Result<()> {
        let CurveParams { colors, widths, .. } = self.params();
        check(color_name, colors.as_flattened(), 0.0..=1e4).and(check(width_name, &widths, 0.0..=1e4))
    }

    pub fn params(self) -> CurveParams {
        let mut params = CurveParams::zeroed();
        if let Some(Curve { points, count }) = self.0 {
            (params.colors, params.color_points) = (points, count as u32);
        }
        if let Some(Curve { points, count }) = self.1 {
            (params.widths, params.width_points) = (points, count as u32);
        }
        params
    }
}
