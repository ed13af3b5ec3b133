#version 450
// Finds the few beams and impacts that may light the host's solids. It runs twice: first to find the best
// scores, and then to list the lights that have them. Thread order changes neither.
#include "bindings.glsl"
#include "lights.glsl"
#include "look.glsl"

layout(local_size_x = GROUP_SIZE) in;
layout(constant_id = 1) const bool HAS_SCORES = false; // whether this is the second run

Light impact_light(ImpactState impact) {
    EffectParams look = looks[impact.weapon].effects;
    float age = age_of(impact), left = max(1.0 - age / max(look.impact_seconds, 1e-9), 0.0);
    float heat = impact.used != 0 && age >= 0.0 ? left * left * left : 0.0;

    // It stands off the surface, which it would otherwise only graze.
    float radius = max(0.25 * look.flash, 0.1);
    vec3 position = impact.position + impact.velocity * age + impact.normal * radius;
    return Light(vec4(position, radius), vec4(look.impact_color * look.impact_light * heat, 0));
}

Light beam_light(uint slot) {
    Shown beam = show(slot);
    float fade = beam.exists ? clamp(8.0 * (1.0 - beam.spent), 0.0, 1.0) : 0.0;
    vec3 intensity = unpack_halves(beam.color).rgb * looks[beam.weapon].appearance.light * fade;
    return Light(vec4(beam.position, beam.size.y / 2.0), vec4(intensity, 0));
}

// Floats that are not negative sort as their bits do. Each place keeps the better one, and the other moves on down.
void enter(uint score, uint worth) {
    if (score > lights.best_scores[MAX_LIGHTS]) {
        for (uint rank = 0; rank < LIGHT_SCORES; rank++) score = min(score, atomicMax(lights.best_scores[rank], score));
    }
    if (worth > lights.best_worths[MAX_LIGHTS - 1]) {
        for (uint rank = 0; rank < MAX_LIGHTS; rank++) worth = min(worth, atomicMax(lights.best_worths[rank], worth));
    }
}

void main() {
    uint candidates = frame.impacts + counters.drawn;
    for (uint nth = gl_GlobalInvocationID.x; nth < candidates; nth += LIGHT_GROUPS * GROUP_SIZE) {
        uint slot = nth - frame.impacts;
        Light light = nth < frame.impacts ? impact_light(impacts[nth]) : beam_light(slot);

        // Each keeps a share of luck for life, which sets apart the beams of a ring, and spreads the lights through a crowd.
        uint key = nth < frame.impacts ? impacts[nth].key : hash(links[slot].weapon) + records[slot].id;
        float worth = worth_of(light), score = worth / (1e-4 + random(key, 0));
        if (!HAS_SCORES) {
            enter(floatBitsToUint(score), floatBitsToUint(worth));
        } else if (floatBitsToUint(score) > lights.best_scores[MAX_LIGHTS] || floatBitsToUint(worth) > lights.best_worths[MAX_LIGHTS - 1]) {
            light.intensity.a = score;
            lights.candidates[atomicAdd(lights.found, 1)] = light;
        }
    }
}
