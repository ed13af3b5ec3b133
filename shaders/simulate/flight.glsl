// One beam's step: find a target if it has lost its own, move, test for a hit, expire.
#include "collide.glsl"

layout(constant_id = 1) const bool SEEKING = true; // whether a beam that has lost its target may do more than coast

// A limit counts as reached a hundredth of a step early. Otherwise rounding would decide on which
// step a lifetime of exactly 120 steps ends.
bool has_reached(float age_in_steps, float limit) { return (age_in_steps + 0.01) * this_step.dt >= limit; }

bool is_sought(TargetRow target, HomingParams params) {
    return target.presence == AWAKE || (SEEKING && target.presence == LAST_PLACE && params.lost == SEEK_LAST_PLACE);
}

// The row of the body of this group whose centre is nearest. The bodies are in order of age.
uint nearest_in(uint group, vec3 point, float fraction) {
    uint nearest = NO_TARGET;
    float least = 3e38;
    for (uint nth = grid.params.planes; nth < grid.params.bodies; nth++) {
        if (grid.bodies[nth].group != group) continue;
        vec3 offset = offset_from(targets[grid.bodies[nth].row], point, fraction);
        if (dot(offset, offset) >= least) continue;
        least = dot(offset, offset);
        nearest = grid.bodies[nth].row;
    }
    return nearest;
}

// Its target. If that is not awake, a weapon that asks for it takes the nearest of the same group.
TargetRow find_target(inout Beam beam, HomingParams params, float fraction) {
    uint row = beam.links.target, group = targets[row].group;
    if (SEEKING && params.lost == SEEK_NEAREST && row != NO_TARGET && targets[row].presence != AWAKE) {
        // Even its own counts as a new one, if that is the first to appear.
        beam.links.has_retargeted = 1;
        if (is_among(group, grid.params.groups)) beam.links.target = nearest_in(group, beam.motion.position, fraction);
    }
    return targets[beam.links.target];
}

// Flies from the fraction `start` to the step's end, or to the first contact. What it strikes becomes its target.
void move(inout Beam beam, TargetRow target, HomingParams params, float start) {
    float share;
    bool arrives = touches(beam.motion, target, start, share);
    Contact first = arrives && target.presence == AWAKE ? Contact(beam.links.target, share) : NO_CONTACT;

    // A last place has nothing to hit. A beam that was making for it gives up there.
    if (arrives && target.presence != AWAKE && is_sought(target, params)) beam.links.target = NO_TARGET;

    if (COLLISIONS) collide(first, beam.motion, start, params.collides);
    bool hit = first.share <= 1.0;
    if (COLLISIONS && hit) beam.links.target = first.row;

    float seconds = (1.0 - start) * this_step.dt;
    beam.motion.position += beam.motion.velocity * (hit ? seconds * first.share : seconds);
    beam.motion.age_in_steps += (1.0 - start) * (hit ? first.share : 1.0);
    beam.record.fate = hit ? HIT : has_reached(beam.motion.age_in_steps, beam.motion.lifetime) ? EXPIRED : ALIVE;
    beam.record.last_fraction = hit ? mix(start, 1.0, first.share) : 1.0;
}
