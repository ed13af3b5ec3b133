// One beam's step with forces, a radius, bounces and passes. It is `move` of flight.glsl, once for each leg between bounces.
#include "flight.glsl"
#include "forces.glsl"
#include "log.glsl"
#include "surface.glsl"
#include "passing.glsl"

// begin shared with Rust
const uint MOST_LEGS = 256; // in one step. After that a beam waits for the next.
// end shared with Rust

layout(constant_id = 4) const bool REPORTING = true; // whether any weapon reports its bounces or its passes

// From the fraction `start` to the step's end, or its lifetime's.
float seconds_to_fly(Beam beam, float start) { return min((1.0 - start) * this_step.dt, life_left(beam.motion)); }

Leg coast(Beam beam, float start) { return under_forces(beam.motion.velocity, seconds_to_fly(beam, start), physics[beam.links.weapon]); }

// The normal that it bounces by, after this share of its way. It is zero if the beam is not heading into the surface:
// one that has just bounced gets clear, and so does one that is inside and on its way out.
vec3 bounce_normal(Way way, float share, float radius, TargetRow target) {
    vec3 travel = unrotated(target.rotation, way.velocity - target.velocity);
    vec3 point = unrotated(target.rotation, offset_from(target, way.from, way.start)) + travel * way.seconds * share;
    vec3 normal = surface_near(target, point).normal;
    if (target.shape == BOX && radius == 0.0) normal = box_normal(normal, -normal, vec3(0)); // the nearest axis
    return dot(travel, normal) < 0.0 ? rotated(target.rotation, normal) : vec3(0);
}

// Makes this body the `first`, if the beam meets it sooner. `normal` is then its bounce_normal, or zero if it only stops beams.
void try_body(inout Contact first, inout vec3 normal, inout Beam beam, uint row, Way way, float radius, PhysicsParams rules) {
    TargetRow target = targets[row];
    // A point bounces as a tiny ball. Then it meets the top of a floor first, and not the seam between two of its boxes.
    bool is_springy = rules.bounces > 0 && is_among(target.group, rules.bounces_off);
    float least = 1e-5 + 4.0 * (rounding_at(way.from) + rounding_at(way.velocity * way.seconds)), share;
    if (!ball_touches(way, is_springy && target.shape == BOX ? max(radius, least) : radius, target, share)) return;
    if (target.presence != AWAKE) {
        if (is_sought(target, weapons[beam.links.weapon])) beam.links.target = NO_TARGET;
        return;
    }
    vec3 out_of_it = is_springy ? bounce_normal(way, share, radius, target) : vec3(0);
    if (is_springy && out_of_it == vec3(0)) return;
    keep_earlier(first, Contact(row, share));
    if (first.row == row) normal = out_of_it;
}

Contact first_contact(inout Beam beam, Way way, float radius, PhysicsParams rules, out vec3 normal) {
    Contact first = NO_CONTACT;
    normal = vec3(0);
    uint groups = weapons[beam.links.weapon].collides, node = 0, row = beam.links.target;
    uvec2 near = groups != 0 ? small_bodies_near(way.from, way.from + way.velocity * way.seconds, radius) : uvec2(0);

    // Its own target comes first, unless the tree has that.
    if (row == NO_TARGET || (targets[row].presence == AWAKE && is_among(targets[row].group, groups | rules.passes))) {
        row = next_body(node, near, way, radius, groups, 1.0);
    }
    do {
        if (row != NO_TARGET) try_body(first, normal, beam, row, way, radius, rules);
    } while ((row = next_body(node, near, way, radius, groups, first.share)) != NO_TARGET);
    return first;
}

// Mirrors the beam as the surface sees it, and returns its next leg. `drift` is the surface's velocity.
Leg bounce(inout Beam beam, vec3 normal, vec3 drift, float seconds, PhysicsParams rules) {
    beam.motion.velocity -= normal * (1.0 + rules.restitution) * min(dot(beam.motion.velocity - drift, normal), 0.0);
    beam.record.bounces++;
    return under_forces(beam.motion.velocity, seconds, rules);
}

// A beam that is too slow to get clear of the surface slides along it, lifted by a hair.
void slide(inout Beam beam, inout Leg leg, vec3 normal, vec3 drift) {
    float rising = dot(leg.mean - drift, normal);
    if (rising > 1e-5 * (length(leg.mean) + length(drift))) return;
    leg = Leg(leg.mean - normal * rising, leg.last - normal * min(dot(leg.last - drift, normal), 0.0));
    beam.motion.position += normal * 5.0 * skin_at(beam.motion.position);
}

// `leg` is what it would fly from the fraction `start` on, but for its limits and what is in the way.
void move_with_physics(inout Beam beam, inout BeamExtras extra, Leg leg, float start, vec3 sag, vec3 chord) {
    uint weapon = beam.links.weapon;
    PhysicsParams rules = physics[weapon];
    float dt = this_step.dt, radius = rules.hit_radius * scale_in(extra.tint_and_scale), seconds = seconds_to_fly(beam, start);
    float last_fraction = seconds < (1.0 - start) * dt ? min(start + seconds / dt, 1.0) : 1.0;
    vec3 first_place = beam.motion.position, normal = vec3(0), drift;
    beam.record.fate = expires_within(beam.motion, (1.0 - start) * dt) ? EXPIRED : ALIVE;
    beam.record.last_fraction = start;

    for (uint legs = 0; legs < MOST_LEGS; legs++) {
        leg.mean = within_limits(leg.mean, beam.motion.velocity, rules.speed_limits);
        leg.last = within_limits(leg.last, leg.mean, rules.speed_limits);
        if (legs > 0) slide(beam, leg, normal, drift);
        Way way = Way(beam.motion.position, leg.mean, beam.record.last_fraction, seconds, legs == 0 ? sag : vec3(0), chord);
        Contact first = first_contact(beam, way, radius, rules, normal);
        float share = min(first.share, 1.0);
        if (REPORTING && rules.passes != 0 && reports(weapon, PASSED)) pass_through(beam, extra.inside, way, leg, share, radius, rules.passes);

        beam.motion.position += leg.mean * seconds * share;
        beam.motion.velocity = within_limits(velocity_on(leg, share), leg.mean, rules.speed_limits);
        if (first.row == NO_TARGET) break;
        beam.record.last_fraction = min(way.start + seconds * share / dt, last_fraction);
        if (normal == vec3(0) || beam.record.bounces >= rules.bounces) {
            beam.record.fate = HIT;
            beam.links.target = first.row;
            last_fraction = beam.record.last_fraction;
            break;
        }

        // The path has a corner here, unless the beam is only lying on the ground.
        drift = targets[first.row].velocity;
        if (dot(drift - leg.mean, normal) > length(rules.gravity) * dt) {
            float steps = beam.record.last_fraction - start;
            extra.approach = legs > 0 && steps > 1e-3 ? (beam.motion.position - first_place) / (steps * dt) : leg.mean;
            extra.bounce_age = beam.motion.age_in_steps + steps;
        }
        seconds *= 1.0 - share;
        leg = bounce(beam, normal, drift, seconds, rules);
        if (REPORTING && reports(weapon, BOUNCED)) log_event(BOUNCED, beam, first.row, normal);
    }
    beam.record.last_fraction = last_fraction;
    beam.motion.age_in_steps += last_fraction - start;
}
