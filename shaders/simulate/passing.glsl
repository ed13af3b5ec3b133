// A beam that flies through targets reports each one as it enters. Rounding cannot be trusted to put a beam on the same
// side of a surface at one step's end and the next one's start. So a beam remembers which targets it is in.

// It has room for four, and those whose surface is near come first. If it is full, any target that it is deep in may have been left out.
uvec4 remembering(uvec4 rows, uint row, bool is_deep) {
    if (!is_deep) return uvec4(row, rows.xyz);
    int used = int(rows.x != NO_TARGET) + int(rows.y != NO_TARGET) + int(rows.z != NO_TARGET) + int(rows.w != NO_TARGET);
    return mix(rows, uvec4(row), equal(ivec4(used), ivec4(0, 1, 2, 3)));
}

// Of the ball's nearest point, after a share of its way.
Surface surface_after(Way way, float share, float radius, TargetRow target) {
    vec3 offset = offset_from(target, way.from, way.start) + (way.velocity - target.velocity) * way.seconds * share;
    Surface surface = surface_near(target, unrotated(target.rotation, offset));
    return Surface(rotated(target.rotation, surface.normal), surface.height - radius);
}

// Logs each entry within `flown`, which is a share of the way.
void pass_through(Beam beam, inout uvec2 inside, Way way, Leg leg, float flown, float radius, uint groups) {
    uvec4 before = inside.xxyy >> uvec4(0, 16, 0, 16) & 0xffffu, after = uvec4(NO_TARGET);
    float margin = 4.0 * skin_at(way.from), share;
    uvec2 near = small_bodies_near(way.from, way.from + way.velocity * way.seconds * flown, radius);
    for (uint node = 0, row; (row = next_body(node, near, way, radius, groups, flown)) != NO_TARGET;) {
        TargetRow target = targets[row];
        float height = surface_after(way, 0.0, radius, target).height;
        bool is_new = target.since == this_step.number && way.start == 0.0, is_deep = height < -margin;
        bool was_inside = any(equal(before, uvec4(row))) ? height <= margin : before.w != NO_TARGET && is_deep && !is_new;
        bool enters = ball_touches(way, radius, target, share) && share <= flown;
        if (is_deep) enters = true, share = 0.0;

        if (enters && !was_inside) {
            Beam entering = beam;
            entering.motion.position = way.from + way.velocity * way.seconds * share;
            entering.motion.velocity = velocity_on(leg, share);
            entering.record.last_fraction = min(way.start + way.seconds * share / this_step.dt, 1.0);
            log_event(PASSED, entering, row, surface_after(way, share, radius, target).normal);
        }
        height = surface_after(way, flown, radius, target).height;
        if ((enters || was_inside) && height <= margin) after = remembering(after, row, height < -2.0 * margin);
    }
    inside = after.xz | after.yw << 16;
}
