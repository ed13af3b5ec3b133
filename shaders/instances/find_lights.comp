#version 450
// One group finds the few beams and impacts that may light the host's solids. The best beams can only be in the groups of
// write_instances.comp that noted the best merits, so it reads those groups' beams and no others. Thread order does not change which it finds.
#extension GL_EXT_control_flow_attributes : require
#include "bindings.glsl"
#include "lights.glsl"

layout(local_size_x = GROUP_SIZE) in;

// Both are in falling order.
shared uint scores[LIGHT_SCORES], worths[MAX_LIGHTS];
shared uint best_groups[LIGHT_CANDIDATES], group_count;

Merit to_beat() { return Merit(worths[MAX_LIGHTS - 1], scores[LIGHT_SCORES - 1]); }
bool beats(Merit merit, Merit other) { return merit.worth > other.worth || merit.score > other.score; }

// Each place keeps the better one, and the other moves on down.
void enter(Merit merit) {
    if (!beats(merit, to_beat())) return;
    for (uint rank = 0; rank < LIGHT_SCORES; rank++) merit.score = min(merit.score, atomicMax(scores[rank], merit.score));
    for (uint rank = 0; rank < MAX_LIGHTS; rank++) merit.worth = min(merit.worth, atomicMax(worths[rank], merit.worth));
}

void fill_with(Merit merit) {
    barrier();
    if (gl_LocalInvocationIndex < LIGHT_SCORES) scores[gl_LocalInvocationIndex] = merit.score;
    if (gl_LocalInvocationIndex < MAX_LIGHTS) worths[gl_LocalInvocationIndex] = merit.worth;
    barrier();
}

// The impacts come first, and then the beams of the best groups.
Light contender(uint nth, out Merit merit) {
    Light light;
    uint key;
    if (nth < frame.impacts) {
        light = impact_light(impacts[nth]);
        key = impacts[nth].key;
    } else {
        uint slot = best_groups[(nth - frame.impacts) / GROUP_SIZE] * GROUP_SIZE + (nth - frame.impacts) % GROUP_SIZE;
        uint stored = min(slot, counters.drawn - 1);
        Shown beam = show(stored);
        beam.exists = beam.exists && slot == stored;
        light = beam_light(beam);
        key = key_of(stored, beam);
    }
    merit = merit_of(light, key);
    return light;
}

void main() {
    uint lane = gl_LocalInvocationIndex, groups = (counters.drawn + GROUP_SIZE - 1) / GROUP_SIZE;
    if (lane == 0) group_count = 0;
    fill_with(Merit(0, 0));
    for (uint group = lane; group < groups; group += GROUP_SIZE) enter(best_merits[group]);
    barrier();

    // Enough beams are as good as this to fill both lists, so only those that are better matter. At most 8 have a
    // better score, and 7 a better worth.
    Merit least = to_beat();
    for (uint group = lane; group < groups; group += GROUP_SIZE) {
        if (beats(best_merits[group], least)) best_groups[atomicAdd(group_count, 1)] = group;
    }
    fill_with(least);

    // The first run finds the best merits, and the second lists the lights that have them. It is one loop, so that both round alike.
    [[dont_unroll]] for (uint run = 0; run < 2; run++) {
        for (uint nth = lane, contenders = frame.impacts + group_count * GROUP_SIZE; nth < contenders; nth += GROUP_SIZE) {
            Merit merit;
            Light light = contender(nth, merit);
            light.intensity.a = uintBitsToFloat(merit.score);
            if (run == 0) enter(merit);
            else if (beats(merit, to_beat())) lights.candidates[atomicAdd(lights.found, 1)] = light;
        }
        barrier();
    }
    if (lane < LIGHT_SCORES) lights.best_scores[lane] = scores[lane];
    if (lane < MAX_LIGHTS) lights.best_worths[lane] = worths[lane];
}
