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
    uint old_route = beam.route;
    Target target = find_target(beam, 0.0);
    HomingParams params = homing_of(weapon_of(beam.route));
    if (is_sought(target, params) && has_reached(beam.age, params.delay)) beam.velocity = steer(beam, target, params);
    Ending ending = move(beam, target, 0.0);
    if (TRAILS) extend_trail(beam, ending.fraction);

    store_motion(slot, beam);
    if ((LAST_PLACES || NEAREST || COLLISIONS) && beam.route != old_route) routes[slot] = beam.route;
    if (!is_alive(beam)) deaths[atomicAdd(counters.dying, 1)] = Death(ending, slot, 0);
}
