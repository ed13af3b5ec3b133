#version 450
// A thread for each birth. Births are ranked on the CPU, so which of them fit does not depend on
// which thread runs first.
#include "bindings.glsl"
#include "births.glsl"
#include "ending.glsl"
#include "launch.glsl"
#include "nearest.glsl"
#include "physics.glsl"
#include "trail_pool.glsl"

layout(local_size_x = GROUP_SIZE) in;

VolleyParams volley_of(uint birth) {
    uint low = 0, high = this_step.volleys;
    while (high - low > 1) {
        uint middle = (low + high) / 2;
        if (births.volleys[middle].first_birth <= birth) low = middle;
        else high = middle;
    }
    return births.volleys[low];
}

// The births take the slots that follow the survivors: the live ones from the front, and any that
// have already ended from the back.
uint take_slot(Beam beam) {
    if (beam.record.fate != ALIVE) return counters.survivors + counters.births - 1 - atomicAdd(counters.ended_at_birth, 1);
    uint slot = atomicAdd(counters.beams, 1);
    if (slot % GROUP_SIZE == 0) {
        atomicMax(counters.beam_groups.x, groups_for(slot + 1).x);
        atomicMax(counters.beam_groups.y, groups_for(slot + 1).y);
    }
    return slot;
}

// A beam that has just ended may lie there. It moves past all the births.
void vacate(uint slot) {
    if (counters.keeps_ended == 0 || slot >= counters.survivors + counters.deaths) return;
    store_beam(slot + max(counters.births, counters.deaths), load_beam(slot), extras[slot]);
}

void main() {
    uint birth = births.volleys[0].first_birth + thread_index();
    VolleyParams volley = volley_of(birth);
    uint nth = birth - volley.first_birth;
    if (birth >= counters.births || nth >= volley.count) return;
    if (nth == 0) atomicAdd(counters.tallies[volley.weapon].born, min(volley.count, counters.births - birth));

    float fraction = min(volley.first_fraction + wait_for(volley, nth), 1.0);
    Beam beam = at_muzzle(volley, nth);
    BeamExtras extra = BeamExtras(volley.tint_and_scale, vec3(0), NEVER_BOUNCED, uvec2(0));
    retarget(beam, fraction);
    TargetRow target = targets[beam.links.target];
    launch(beam, volley, nth, target, fraction);
    start_trail(beam, extra, volley.all_targets, fraction);
    vec3 chord, sag = sag_at(volley, fraction, chord);
    if (PHYSICS) move_with_physics(beam, extra, coast(beam, fraction), fraction, sag, chord);
    else move(beam, target, weapons[volley.weapon], fraction, sag, chord);
    extend_trail(beam, extra);
    if (beam.record.fate != ALIVE) {
        record_ending(beam);
        atomicAdd(counters.ended[volley.weapon], 1);
    }

    uint slot = take_slot(beam);
    vacate(slot);
    store_beam(slot, beam, extra);
}
