//! Where a segment first meets a solid about the origin, as a share of its length.

use glam::DVec3;

use super::scene::Target;

impl Target {
    pub fn first_contact(&self, start: DVec3, end: DVec3) -> Option<f64> {
        self.size.map_or_else(|| sphere(start, end, self.radius.unwrap()), |size| cuboid(start, end, size / 2.0))
    }
}

fn sphere(start: DVec3, end: DVec3, radius: f64) -> Option<f64> {
    let along = end - start;
    let (a, b, c) = (along.dot(along), start.dot(along), start.dot(start) - radius * radius);
    // A miss makes a NaN, which is in no range.
    let share = if c <= 0.0 { 0.0 } else { (-b - (b * b - a * c).sqrt()) / a };
    (0.0..=1.0).contains(&share).then_some(share)
}

/// Its start, or its crossing of the plane of one of the six faces, whichever first lies on the box.
fn cuboid(start: DVec3, end: DVec3, half: DVec3) -> Option<f64> {
    let crossings = [-half, half].into_iter().flat_map(|faces| ((faces - start) / (end - start)).to_array());
    let is_on_box = |share: &f64| (0.0..=1.0).contains(share) && start.lerp(end, *share).abs().cmple(half + 1e-9).all();
    crossings.chain([0.0]).filter(is_on_box).min_by(f64::total_cmp)
}

/// From one height above the ground to another.
pub fn ground(start: f64, end: f64) -> Option<f64> {
    (end < start && end <= 0.0).then(|| start.max(0.0) / (start - end))
}
