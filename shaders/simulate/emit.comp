#version 450
// A thread for each birth. Births are ranked on the CPU, so which of them fit does not depend on
// which thread runs first.
#include "bindings.glsl"
#include "ending.glsl"
#include "flight.glsl"
#include "trail_history.glsl"
#include "../common/lavapipe.glsl"

layout(local_size_x = GROUP_SIZE) in;

Launch launch_of(uint birth) {
    uint low = 0, high = this_step.launches;
    while (high - low > 1) {
        uint middle = (low + high) / 2;
        if (launches[middle].first_birth <= birth) low = middle;
        else high = middle;
    }
    return launches[low];
}

void tally(Launch launch, uint room) {
    uint born = min(launch.count, room - min(room, launch.first_birth));
    atomicAdd(counters.tallies[launch.emitter].born, born);
    atomicAdd(counters.tallies[launch.emitter].dropped, launch.count - born);
}

// The CPU gives the muzzle at the launch's first birth, in float64. Only the rest is worked out here.
vec3 muzzle_after(Launch launch, float seconds) {
    vec3 swing = sin(launch.sway_angle + launch.sway_rate * seconds) - sin(launch.sway_angle);
    return launch.muzzle + launch.muzzle_velocity * seconds + launch.sway_amplitude * swing;
}

Beam newborn(Launch launch, uint nth) {
    Beam beam;
    beam.id = launch.first_id + nth;
    uint key = key_of(launch.emitter, beam.id);

    beam.position = muzzle_after(launch, float(nth) * launch.spacing * this_step.dt);
    beam.position += in_disc(launch.direction, random(key, 0), random(key, 1)) * launch.radius;
    beam.velocity = in_cone(launch.direction, launch.cone, random(key, 2), random(key, 3));
    beam.velocity *= launch.speed.x + (launch.speed.y - launch.speed.x) * random(key, 4);
    beam.lifetime = launch.lifetime.x + (launch.lifetime.y - launch.lifetime.x) * random(key, 5);
    beam.age = 0.0;

    uint target = launch.first_target;
    if (launch.targets > 0) target = target_lists[launch.first_target + beam.id % launch.targets];
    beam.route = route_of(launch.emitter, target);
    return beam;
}

void main() {
    uint thread = gl_GlobalInvocationID.x;
    uint room = this_step.capacity - counters.survivors;
    if (thread < this_step.launches) tally(launches[thread], room);

    uint birth = launches[UNFOLDED_IN_COMPUTE(0)].first_birth + thread;
    Launch launch = launch_of(birth);
    uint nth = birth - launch.first_birth;
    if (birth >= room || nth >= launch.count) return;

    Beam beam = newborn(launch, nth);
    float fraction = min(launch.first_fraction + float(nth) * launch.spacing, 1.0);
    if (TRAILS) start_trail(beam, fraction);
    move(beam, target_for(beam), fraction);
    if (TRAILS) extend_trail(beam);

    if (is_alive(beam)) {
        uint slot = atomicAdd(counters.beams, 1);
        beams[slot] = pack_beam(beam);
        if (slot % GROUP_SIZE == 0) atomicAdd(counters.beam_groups.x, 1);
    } else {
        record_ending(beam);
    }
}
