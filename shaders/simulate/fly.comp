#version 450
// A step's first pass, and the only one that touches every beam. A beam that ends is merely
// listed, which keeps the rare work out of the common path.
#include "bindings.glsl"
#include "flight.glsl"
#include "trail_history.glsl"

layout(local_size_x = GROUP_SIZE) in;

void main() {
    uint slot = gl_GlobalInvocationID.x;
    if (slot >= counters.beams) return;

    Beam beam = unpack_beam(beams[slot]);
    Target target = target_for(beam);
    beam.velocity = steer(beam, target);
    move(beam, target, 0.0);
    if (TRAILS) extend_trail(beam);

    // The id and the route never change, so they are not written back.
    StoredBeam flown = pack_beam(beam);
    beams[slot].position_age = flown.position_age;
    beams[slot].velocity_lifetime = flown.velocity_lifetime;
    if (!is_alive(beam)) slots[atomicAdd(counters.dying, 1)] = slot;
}
