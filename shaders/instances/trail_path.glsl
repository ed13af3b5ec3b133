// A walk along a trail, from its tail to its head. A time is in steps from the frame's, so none is positive.

struct Path {
    uint trail;
    vec3 drift;              // of the whole trail, in metres a step
    float now;               // as the trail counts time
    uint number;             // of `newer`
    TrailPoint older, newer; // the two that the walk is between
};

TrailPoint point_of(Path path, uint number) {
    TrailPoint point = trails[path.trail].points[number % TRAIL_POINTS];
    float time = point.time - path.now;
    return TrailPoint(point.position - path.drift * time, time, point.tangent - path.drift, point.ends_corner);
}

// Starts a walk of one of a trail's spans, which divide the part that shows into equal times.
// Returns when that starts and ends.
vec2 start_walk(uint trail, uint span, float duration, out Path path) {
    uint newest = trails[trail].newest;
    path.trail = trail;

    // Light travels with the gun that fired it. Matter stays in the air.
    uint weapon = trails[trail].weapon;
    bool is_in_air = looks[weapon].effects.trail_opacity > 0.0 || looks[weapon].smokes[OF_TRAIL].is_used != 0;
    path.drift = is_in_air ? looks[weapon].smokes[OF_TRAIL].drift * frame.dt : trails[trail].drift;
    path.now = steps_since(trails[trail].birth_step);
    path.number = newest - min(newest, TRAIL_POINTS - 1);
    path.older = path.newer = point_of(path, path.number);
    float tail = max(path.older.time, -duration), head = min(point_of(path, newest).time, 0.0);
    vec2 times = mix(vec2(tail), vec2(max(head, tail)), vec2(span, span + 1) / float(TRAIL_SPANS));

    while (path.number + 1 < newest && trails[trail].points[(path.number + 1) % TRAIL_POINTS].time - path.now <= times.x) path.number++;
    path.older = point_of(path, path.number);
    path.newer = point_of(path, ++path.number);
    return times;
}

// Goes on to `time`, and returns when the next stretch ends: at a point, or after a quarter of the span.
float next_stretch(inout Path path, float time, vec2 span) {
    uint newest = trails[path.trail].newest;
    while (path.number < newest && path.newer.time <= time) {
        path.older = path.newer;
        path.newer = point_of(path, ++path.number);
    }
    float end = min(time + max((span.y - span.x) * 0.251, 1.0), span.y);
    return path.number < newest ? min(end, path.newer.time) : end;
}

// Hermite's cubic. It is measured from the newer point, because the older may lie far behind.
vec3 position_at(Path path, float time) {
    float steps = path.newer.time - path.older.time, back = clamp((path.newer.time - time) / max(steps, 1e-6), 0.0, 1.0);
    vec3 way = path.newer.position - path.older.position;
    vec3 bend = mix(way - path.newer.tangent * steps, path.older.tangent * steps - way, back);
    return path.newer.position - way * back + back * (1.0 - back) * bend;
}
