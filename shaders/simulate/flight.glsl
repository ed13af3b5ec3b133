// One beam's step, once it has steered: move, test for a hit, expire.
#include "collide.glsl"

layout(constant_id = 1) const bool SEEKING = true; // whether any beam may seek a last place, or start to steer late

bool is_sought(TargetRow target, HomingParams params) {
    return target.presence == AWAKE || (SEEKING && target.presence == LAST_PLACE && params.lost == SEEK_LAST_PLACE);
}

float life_left(BeamMotion beam) { return max(beam.lifetime - beam.age_in_steps * this_step.dt, 0.0); }

// Without the slack, rounding would decide on which step a lifetime of exactly 120 steps ends.
bool expires_within(BeamMotion beam, float seconds) {
    return life_left(beam) <= seconds + min(1e-6 * beam.lifetime + 1e-5 * this_step.dt, 0.01 * this_step.dt);
}

// Flies from the fraction `start` to the step's end, its lifetime's end, or the first contact. What it strikes
// becomes its target.
void move(inout Beam beam, TargetRow target, HomingParams params, float start, vec3 sag, vec3 chord) {
    float dt = this_step.dt, rest = (1.0 - start) * dt, share;
    Way way = Way(beam.motion.position, beam.motion.velocity, start, min(rest, life_left(beam.motion)), sag, chord);
    bool arrives = touches(way, target, share);
    Contact first = arrives && target.presence == AWAKE ? Contact(beam.links.target, share) : NO_CONTACT;

    // A last place has nothing to hit. A beam that was making for it gives up there.
    if (arrives && target.presence != AWAKE && is_sought(target, params)) beam.links.target = NO_TARGET;

    if (COLLISIONS) collide(first, way, params.collides);
    bool hit = first.share <= 1.0;
    if (COLLISIONS && hit) beam.links.target = first.row;

    float seconds = way.seconds * min(first.share, 1.0);
    beam.record.fate = hit ? HIT : expires_within(beam.motion, rest) ? EXPIRED : ALIVE;
    beam.record.last_fraction = seconds < rest ? min(start + seconds / dt, 1.0) : 1.0;
    beam.motion.position += way.velocity * seconds;
    beam.motion.age_in_steps += beam.record.last_fraction - start;
}
