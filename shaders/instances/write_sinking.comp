#version 450
// A beam that is anchored at its tip ends when that hits, but its tail has yet to arrive. A thread for
// each impact writes that sinking beam, which rides on the target while it shrinks.
#include "bindings.glsl"
#include "look.glsl"

layout(local_size_x = GROUP_SIZE) in;

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= frame.impacts) return;
    ImpactState impact = impacts[index];
    float since = age_of(impact);
    if (impact.used == 0 || looks[impact.weapon].appearance.is_tip == 0 || since < 0.0) return;

    vec3 tip = impact.position + impact.velocity * since;
    float sunk = length(impact.beam_velocity) * since;
    Shown beam = dress(impact.weapon, impact.key, unpack_halves(impact.tint_and_scale), tip, impact.beam_velocity, impact.beam_age, impact.spent, sunk);
    // One that was at rest, or nearly, would never have run in.
    if (!beam.exists || length(impact.beam_velocity) <= 1e-9 || since * impact.spent > impact.beam_age) return;

    uint list = looks[impact.weapon].appearance.list, place = list * frame.impacts + atomicAdd(draws.sinking[list].instance_count, 1);
    sparks[place] = instance_of(beam);
    coats[frame.capacity + place] = pack_coat(beam.coat);
}
