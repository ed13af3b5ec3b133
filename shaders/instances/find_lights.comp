#version 450
// Picks the few beams and impacts that light the host's solids. It runs twice: first to find the best
// scores, and then to write the lights that have them. Thread order changes neither.
#include "bindings.glsl"
#include "look.glsl"

layout(local_size_x = GROUP_SIZE) in;
layout(constant_id = 1) const bool HAS_SCORES = false; // whether this is the second run

// A light fades out as its score falls from this many times the best one's that is left out. So none pops.
const float FADE = 1.5;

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

// Bright and near is best. Each also keeps a share of luck for life, which sets apart the beams of a
// ring, and spreads the lights through a crowd.
float score_of(Light light, uint key) {
    float range = distance(light.position_radius.xyz, view.eye) + 10.0;
    return brightest(light.intensity.rgb) / (range * (0.02 + random(key, 0)));
}

// Floats that are not negative sort as their bits do. Each place keeps the better score, and the other
// moves on down.
void enter(float score) {
    uint bits = floatBitsToUint(score);
    for (uint rank = 0; rank < LIGHT_SCORES; rank++) bits = min(bits, atomicMax(lights.best_scores[rank], bits));
}

void main() {
    uint candidates = frame.impacts + counters.drawn;
    for (uint nth = gl_GlobalInvocationID.x; nth < candidates; nth += LIGHT_GROUPS * GROUP_SIZE) {
        uint slot = nth - frame.impacts;
        Light light = nth < frame.impacts ? impact_light(impacts[nth]) : beam_light(slot);
        float score = score_of(light, nth < frame.impacts ? impacts[nth].key : hash(links[slot].weapon) + records[slot].id);

        float to_beat = uintBitsToFloat(lights.best_scores[MAX_LIGHTS]);
        if (score <= to_beat) continue;
        if (HAS_SCORES) {
            light.intensity *= min((score - to_beat) / max((FADE - 1.0) * to_beat, 1e-30), 1.0);
            lights.lights[atomicAdd(lights.count, 1)] = light;
        } else {
            enter(score);
        }
    }
}
