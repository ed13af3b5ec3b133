// scripts/port made this from shaders/lib/sweep.glsl. Edit that, and run it again.
//
// Hit tests that nothing tunnels through. This file depends on nothing.

// Is a point at `start` on its way out of the sphere about the origin, and no deeper inside than `skin`?
// That allows for rounding, which may put a point that is on the surface a little inside.
fn leaves_sphere(start: vec3f, travel: vec3f, radius: f32, skin: f32) -> bool {
    return dot(start, travel) > 0.0 && length(start) >= radius - min(skin, radius / 2.0);
}

// The same for a box about the origin, along the axes.
fn leaves_box(start: vec3f, travel: vec3f, half_size: vec3f, skin: f32) -> bool {
    return any(start * sign(travel) >= half_size - min(half_size / 2.0, vec3(skin)));
}

// Does a point that moves from `start` by `travel` touch that sphere? If so, `fraction` is how much of the
// way it got. One that only leaves the surface does not. Work in the sphere's frame if it moves too.
fn sweep_sphere(start: vec3f, travel: vec3f, radius: f32, fraction: ptr<function, f32>) -> bool {
    // Measuring from the closest approach avoids the cancellation in b^2 - ac.
    let inverse_squared = 1.0 / max(dot(travel, travel), 1e-20);
    let closest = -dot(start, travel) * inverse_squared;
    let miss = start + travel * closest;
    let spare = radius * radius - dot(miss, miss);

    let inside = dot(start, start) <= radius * radius;
    *fraction = select(max(closest - sqrt(max(spare, 0.0) * inverse_squared), 0.0), 0.0, inside);
    return select(spare >= 0.0 && closest > 0.0 && *fraction <= 1.0, !leaves_sphere(start, travel, radius, 0.0001), inside);
}

// The fractions of `travel` from which, and until which, a point is in the box from `low` to `high`: it has
// entered the slabs of all three axes, and left none. If the first is the larger, it misses.
fn box_span(start: vec3f, travel: vec3f, low: vec3f, high: vec3f) -> vec2f {
    let per_metre = select(vec3(1.0), vec3(-1.0), travel < vec3(0.0)) / max(abs(travel), vec3(1e-20));
    let at_low = (low - start) * per_metre;
    let at_high = (high - start) * per_metre;
    let enters = min(at_low, at_high);
    let leaves = max(at_low, at_high);
    return vec2f(max(max(enters.x, enters.y), max(enters.z, 0.0)), min(min(leaves.x, leaves.y), leaves.z));
}

// As sweep_sphere, for the box. A near miss counts too, or a point could slip between two boxes that touch.
fn sweep_box(start: vec3f, travel: vec3f, half_size: vec3f, fraction: ptr<function, f32>) -> bool {
    let grown = half_size + min(half_size, vec3(0.0002));
    var span = box_span(start, travel, -half_size, half_size);
    if (span.x >= span.y) {
        span = box_span(start, travel, -grown, grown);
    }
    *fraction = span.x;
    return *fraction <= min(span.y, 1.0) && (*fraction > 0.0 || !leaves_box(start, travel, half_size, 0.0001));
}

// The same for the plane y = 0. Only a point on its way down touches it, and not one that is level but
// for rounding.
fn sweep_plane(start: vec3f, travel: vec3f, fraction: ptr<function, f32>) -> bool {
    *fraction = max(start.y, 0.0) / max(-travel.y, 1e-20);
    return travel.y < -1e-5 * length(travel) && *fraction <= 1.0;
}

// The normal of the face by which `travel` has come to `point`. Only faces that are turned toward the
// travel count, so rounding cannot choose the far side of a thin wall.
fn box_normal(point: vec3f, travel: vec3f, half_size: vec3f) -> vec3f {
    let facing = -sign(travel);
    let outside = select(point * facing - half_size, vec3(-1e30), facing == vec3(0.0));
    let axis = select(select(2i, 1i, outside.y >= outside.z), 0i, outside.x >= max(outside.y, outside.z));
    return facing * select(vec3(0.0), vec3(1.0), vec3(axis) == vec3i(0i, 1i, 2i));
}
