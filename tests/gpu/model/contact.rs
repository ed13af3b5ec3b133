//! Where a ball on a straight line first meets a solid. It is found by searching, and not by solving.

use glam::DVec3;

use super::scene::Target;

/// A target or the ground, for one leg of a step.
pub struct Body<'a> {
    pub name: &'a str,
    pub group: &'a str,
    /// The ground has none.
    pub shape: Option<&'a Target>,
    /// At the leg's start.
    pub centre: DVec3,
    pub velocity: DVec3,
}

impl Body<'_> {
    /// Of a point from its surface, and below 0 inside.
    pub fn distance(&self, offset: DVec3) -> f64 {
        let Some(target) = self.shape else { return offset.y };
        match (target.size, target.radius.unwrap_or(0.0)) {
            (Some(size), _) => {
                let beyond = offset.abs() - size / 2.0;
                beyond.max(DVec3::ZERO).length() + beyond.max_element().min(0.0)
            }
            (None, radius) => {
                let half = target.height.map_or(0.0, |height| height / 2.0 - radius);
                offset.distance(DVec3::Y * offset.y.clamp(-half, half)) - radius
            }
        }
    }

    pub fn normal(&self, offset: DVec3) -> DVec3 {
        DVec3::from(DVec3::AXES.map(|axis| self.distance(offset + axis * 1e-7) - self.distance(offset - axis * 1e-7)))
            .normalize()
    }

    /// As a share of the way from one offset to another. The ground stops only what is going down.
    pub fn first_contact(&self, start: DVec3, end: DVec3, radius: f64) -> Option<f64> {
        let gap = |share: f64| self.distance(start.lerp(end, share)) - radius;
        if gap(0.0) > start.distance(end) + 1e-9 || (self.shape.is_none() && end.y >= start.y) {
            return None;
        }
        // The gap is convex, so it has one low point, and falls all the way to that.
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..80 {
            let (a, b) = (low + (high - low) / 3.0, high - (high - low) / 3.0);
            (low, high) = if gap(a) <= gap(b) { (low, b) } else { (a, high) };
        }
        let mut outside = 0.0;
        for _ in 0..50 {
            let middle = (outside + high) / 2.0;
            (outside, high) = if gap(middle) > 0.0 { (middle, high) } else { (outside, middle) };
        }
        (gap(high) <= 1e-9).then_some(high)
    }
}
