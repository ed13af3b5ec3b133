// A smooth path through the points that a trail's beam has left behind. A time is in steps.

struct Path {
    uint trail;
    uint oldest, newest; // the numbers of its first and last points
    float interval;      // the time from one point to the next, but for those two
};

Path path_of(uint trail) {
    uint newest = trails[trail].newest;
    return Path(trail, newest - min(newest, TRAIL_POINTS - 1), newest, float(trails[trail].interval));
}

// A position, and its time.
vec4 point_of(Path path, uint number) { return trails[path.trail].points[number % TRAIL_POINTS]; }

uint point_before(Path path, float time) { return clamp(uint(time / path.interval), path.oldest, path.newest - 1); }

// Between two points the path is a cubic. Its tangent at a point runs from the one before it to the one
// after (Catmull and Rom), so it has no corners. At either end of the trail it is a parabola.
vec3 position_at(Path path, float time) {
    uint number = point_before(path, time);
    vec4 older = point_of(path, number), newer = point_of(path, number + 1), way = newer - older;
    vec4 into = newer - point_of(path, number - 1), out_of = point_of(path, number + 2) - older;

    // How far each end's tangent is from the straight line.
    bool is_oldest = number == path.oldest, is_newest = number + 1 == path.newest;
    vec3 older_bend = is_oldest ? vec3(0) : into.xyz * (way.w / max(into.w, 1e-6)) - way.xyz;
    vec3 newer_bend = is_newest ? vec3(0) : out_of.xyz * (way.w / max(out_of.w, 1e-6)) - way.xyz;

    float t = clamp((time - older.w) / max(way.w, 1e-6), 0.0, 1.0);
    vec3 bend = mix(is_oldest ? -newer_bend : older_bend, is_newest ? older_bend : -newer_bend, t);
    return mix(older.xyz, newer.xyz, t) + t * (1.0 - t) * bend;
}
