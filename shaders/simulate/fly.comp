#version 450
// A thread for each beam. One that ends is merely listed, which keeps the rare work out of the common path.
#include "bindings.glsl"
#include "flight.glsl"
#include "laws.glsl"

layout(local_size_x = GROUP_SIZE) in;

void main() {
    uint slot = thread_index();
    if (slot >= counters.beams) return;

    Beam beam = load_beam(slot);
    uint old_target = beam.links.target;
    HomingParams params = weapons[beam.links.weapon];
    TargetRow target = targets[beam.links.target];
    if (steers(beam.motion, target, params)) beam.motion.velocity = steer(beam, target, params);
    move(beam, target, params, 0.0, vec3(0), vec3(0));

    motions[slot] = beam.motion;
    if ((SEEKING || COLLISIONS) && beam.links.target != old_target) links[slot].target = beam.links.target;
    if (beam.record.fate != ALIVE) {
        records[slot].fate = beam.record.fate;
        records[slot].last_fraction = beam.record.last_fraction;
        deaths[atomicAdd(counters.dying, 1)] = slot;
    }
}
