#version 450
// One thread chooses among the candidates, and fades those that are about to give way, so that none pops. It then
// makes up for that: together they are worth as much as the best 8 would be. So more beams never give less light.
#include "bindings.glsl"
#include "lights.glsl"

layout(local_size_x = 1) in;

// A light fades out as its score falls from this many times the best one's that is left out.
const float FADE = 1.5;

void main() {
    float to_beat = uintBitsToFloat(lights.best_scores[MAX_LIGHTS]);
    float eighth = max(uintBitsToFloat(lights.best_worths[MAX_LIGHTS - 1]), 1e-20);

    // One that is worth far more than the rest needs no luck.
    float worths[LIGHT_CANDIDATES], scores[LIGHT_CANDIDATES];
    for (uint i = 0; i < lights.found; i++) {
        worths[i] = max(worth_of(lights.candidates[i]), 1e-30);
        scores[i] = max(lights.candidates[i].intensity.a, 4.0 * to_beat * min(worths[i] / eighth - 1.0, 1e3));
    }
    for (uint i = 0; i < lights.found; i++) {
        uint as_good = 0;
        for (uint other = 0; other < lights.found; other++) as_good += scores[other] >= scores[i] ? 1 : 0;
        if (as_good > MAX_LIGHTS) to_beat = max(to_beat, scores[i]);
    }

    // Each has a claim on what is missing, which is the same for all that show in full.
    float fades[LIGHT_CANDIDATES], missing = 0.0, claims = 0.0;
    for (uint rank = 0; rank < MAX_LIGHTS; rank++) missing += uintBitsToFloat(lights.best_worths[rank]);
    for (uint i = 0; i < lights.found; i++) {
        float lead = max(scores[i] - to_beat, 0.0);
        fades[i] = lead / max(max(lead, (FADE - 1.0) * to_beat), 1e-30);
        missing -= fades[i] * worths[i];
        claims += fades[i];
    }
    for (uint i = 0; i < lights.found; i++) {
        if (fades[i] == 0.0) continue;
        Light light = lights.candidates[i];
        light.intensity = vec4(light.intensity.rgb * fades[i] * (1.0 + max(missing, 0.0) / (claims * worths[i])), 0);
        lights.lights[lights.count++] = light;
    }
}
