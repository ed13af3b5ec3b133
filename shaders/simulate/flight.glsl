// One beam's step: find a target if it has lost its own, move, test for a hit, expire.
#include "collide.glsl"

// A limit counts as reached a hundredth of a step early. Otherwise rounding would decide on which
// step a lifetime of exactly 120 steps ends.
bool has_reached(float age, float limit) { return (age + 0.01) * this_step.dt >= limit; }

bool is_sought(Target target, HomingParams params) {
    return exists(target) || (LAST_PLACES && is_last_place(target) && params.lost == SEEK_LAST_PLACE);
}

// The row of the body of this group whose centre is nearest. The bodies are in order of age.
uint nearest_in(uint group, vec3 point, float fraction) {
    uint nearest = NO_TARGET;
    float least = 3e38;
    for (uint nth = tables.plane_count; nth < tables.body_count; nth++) {
        if (tables.bodies[nth].group != group) continue;
        vec3 offset = offset_from(load_target(tables.bodies[nth].row), point, fraction);
        if (dot(offset, offset) >= least) continue;
        least = dot(offset, offset);
        nearest = tables.bodies[nth].row;
    }
    return nearest;
}

// Its target. If that does not exist, a weapon that asks for it takes the nearest of the same group.
Target find_target(inout Beam beam, float fraction) {
    Target target = target_for(beam);
    bool is_lost = !exists(target) && target_of(beam.route) != NO_TARGET;
    if (!NEAREST || !is_lost || homing_of(weapon_of(beam.route)).lost != SEEK_NEAREST) return target;

    // Even its own counts as a new one, if that is the first to appear.
    beam.route |= RETARGETED;
    if (is_among(target.group, this_step.grid.groups)) {
        beam.route = with_target(beam.route, nearest_in(target.group, beam.position, fraction));
    }
    return target_for(beam);
}

// Flies from the fraction `start` to the step's end, or to the first contact. What it strikes becomes its target.
Ending move(inout Beam beam, Target target, float start) {
    HomingParams params = homing_of(weapon_of(beam.route));
    float share;
    bool arrives = touches(beam, target, start, share);
    Contact first = arrives && exists(target) ? Contact(target_of(beam.route), share) : NO_CONTACT;

    // A last place has nothing to hit. A beam that was making for it gives up there.
    if (arrives && !exists(target) && is_sought(target, params)) beam.route = with_target(beam.route, NO_TARGET);

    if (COLLISIONS) collide(first, beam, start, params.collides);
    bool hit = first.share <= 1.0;
    if (COLLISIONS && hit) beam.route = with_target(beam.route, first.row);

    float seconds = (1.0 - start) * this_step.dt;
    beam.position += beam.velocity * (hit ? seconds * first.share : seconds);
    beam.age += (1.0 - start) * (hit ? first.share : 1.0);
    uint fate = hit ? HIT : has_reached(beam.age, beam.lifetime) ? EXPIRED : ALIVE;
    if (fate != ALIVE) beam.lifetime = -beam.lifetime;
    return Ending(fate, hit ? mix(start, 1.0, first.share) : 1.0);
}
