#version 450
// A step's first pass, and the only one that touches every beam. A beam that ends is merely
// listed, which keeps the rare work out of the common path.
#include "bindings.glsl"
#include "flight.glsl"
#include "laws.glsl"
#include "trail_history.glsl"

layout(local_size_x = GROUP_SIZE) in;

void main() {
    uint slot = thread_index();
    if (slot >= counters.beams) return;

    Beam beam = load_beam(slot);
    BeamLinks old_links = beam.links;
    HomingParams params = weapons[beam.links.weapon];
    TargetRow target = find_target(beam, params, 0.0);
    bool steers = is_sought(target, params) && has_reached(beam.motion.age_in_steps, params.delay);
    if (steers) beam.motion.velocity = steer(beam, target, params);
    move(beam, target, params, 0.0);
    if (TRAILS) extend_trail(beam);

    motions[slot] = beam.motion;
    if ((SEEKING || COLLISIONS) && beam.links != old_links) links[slot] = beam.links;
    if (beam.record.fate != ALIVE) {
        records[slot].fate = beam.record.fate;
        records[slot].last_fraction = beam.record.last_fraction;
        deaths[atomicAdd(counters.dying, 1)] = slot;
    }
}
