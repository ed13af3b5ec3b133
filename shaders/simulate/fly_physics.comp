#version 450
// It takes the place of fly.comp while any weapon has forces, a radius, bounces or passes, or any target is a capsule.
#include "bindings.glsl"
#include "physics.glsl"
#include "laws.glsl"

layout(local_size_x = GROUP_SIZE) in;

void main() {
    uint slot = thread_index();
    if (slot >= counters.beams) return;

    Beam beam = load_beam(slot), before = beam;
    BeamExtras extra = BeamExtras(extras[slot].tint_and_scale, vec3(0), NEVER_BOUNCED, uvec2(0));
    bool passes = REPORTING && physics[beam.links.weapon].passes != 0;
    if (passes) extra.inside = extras[slot].inside;

    // The law has the last word on where the step leads, so `intercept` lands on its target whatever the forces.
    Leg leg = coast(beam, 0.0);
    HomingParams params = weapons[beam.links.weapon];
    TargetRow target = targets[beam.links.target];
    if (steers(beam.motion, target, params)) {
        beam.motion.velocity = leg.mean;
        vec3 steered = steer(beam, target, params);
        leg = Leg(steered, steered + (leg.last - leg.mean));
    }
    move_with_physics(beam, extra, leg, 0.0, vec3(0), vec3(0));

    motions[slot] = beam.motion;
    if (beam.links.target != before.links.target) links[slot].target = beam.links.target;
    if (beam.record.bounces != before.record.bounces) records[slot].bounces = beam.record.bounces;
    if (passes) extras[slot].inside = extra.inside;
    if (extra.bounce_age != NEVER_BOUNCED) {
        extras[slot].approach = extra.approach;
        extras[slot].bounce_age = extra.bounce_age;
    }
    if (beam.record.fate != ALIVE) {
        records[slot].fate = beam.record.fate;
        records[slot].last_fraction = beam.record.last_fraction;
        deaths[atomicAdd(counters.dying, 1)] = slot;
    }
}
