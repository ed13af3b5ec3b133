// All weapons' trails share one table. So a trail stays put when its beam changes slot, and outlives it.
#include "../common/trail.glsl"
#include "extras.glsl"

layout(binding = 9) buffer Trails { TrailHistory trails[]; };

// The point that a beam has reached from `last`. Its velocity is that of the middle of its latest step, so it is
// carried on by half a step, at the rate at which it has been changing.
TrailPoint point_after(TrailPoint last, vec3 position, float time, vec3 velocity) {
    float steps = time - last.time;
    vec3 change = steps > 1.01 ? (velocity - (position - last.position) / steps) / max(steps - 1.0, 1.0) : velocity - last.tangent;
    return TrailPoint(position, time, velocity + change, 0);
}

// Whether the path between two points needs no third: it lies within `tolerance` of a parabola. A cubic follows
// a steady turn far better than that, so there it may be out by more, and a thin trail does not use up its points.
bool fits(TrailPoint older, TrailPoint newer, float tolerance) {
    float steps = newer.time - older.time, bend = distance(older.tangent, newer.tangent) * steps / 8.0;
    float misfit = length((older.tangent + newer.tangent) * steps - 2.0 * (newer.position - older.position)) / 8.0;
    float rounding = 2e-8 * length(newer.position) * steps; // what each step's can add up to
    return misfit <= clamp(0.04 * bend, tolerance, 16.0 * tolerance) + rounding;
}

// The newest point follows the beam, and is left behind when the path stops fitting. So a straight flight takes
// two points however long it is, and the rest are spent on the bends.
void follow_to(uint trail, inout uint newest, vec3 position, float time, vec3 velocity, float tolerance) {
    TrailPoint kept = trails[trail].points[(newest - 1) % TRAIL_POINTS], head = trails[trail].points[newest % TRAIL_POINTS];
    TrailPoint next = point_after(kept, position, time, velocity);

    float steps = head.time - kept.time;
    if (steps > 0.25 && !fits(kept, next, tolerance)) {
        // After a single step, the mean of the velocities on both sides rounds the corner.
        if (steps <= 1.01) head.tangent = ((head.position - kept.position) / steps + velocity) / 2.0;
        trails[trail].points[newest++ % TRAIL_POINTS] = head;
        next = point_after(head, position, time, velocity);
    }
    trails[trail].points[newest % TRAIL_POINTS] = next;
}

void extend_trail(Beam beam, BeamExtras extra) {
    uint trail = beam.links.trail;
    if (trail == NO_TRAIL) return;
    // It may have been taken away, and given to another beam.
    uint newest = trails[trail].newest;
    if (newest == 0 || trails[trail].id != beam.record.id || trails[trail].weapon != beam.links.weapon) return;

    float time = float(this_step.number - trails[trail].birth_step) + beam.record.last_fraction;
    float tolerance = aftermaths[beam.links.weapon].trail_tolerance * scale_in(extra.tint_and_scale);
    vec3 velocity = beam.motion.velocity * this_step.dt;

    // A bounce leaves two points close together, one with each tangent, so that the corner stays sharp.
    float since = beam.motion.age_in_steps - extra.bounce_age;
    if (PHYSICS && since <= beam.record.last_fraction) {
        follow_to(trail, newest, beam.motion.position - velocity * since, time - since, extra.approach * this_step.dt, tolerance);
        since = max(since - 1.0 / 128.0, 0.0);
        for (uint nth = 0; nth < 2; nth++) {
            trails[trail].points[++newest % TRAIL_POINTS] = TrailPoint(beam.motion.position - velocity * since, time - since, velocity, 1 - nth);
        }
    }
    follow_to(trail, newest, beam.motion.position, time, velocity, tolerance);
    trails[trail].newest = newest;
    trails[trail].last_step = this_step.number;
}
