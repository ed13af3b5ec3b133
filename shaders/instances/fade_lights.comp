#version 450
// One thread fades the lights that are about to give way, so that none pops. It then makes up for that: together
// they are worth as much as the best 8 would be. So more beams never give less light.
#include "bindings.glsl"
#include "lights.glsl"

layout(local_size_x = 1) in;

// A light fades out as its score falls from this many times the best one's that is left out.
const float FADE = 1.5;

// How much of it shows, and its claim on what is missing. One that is far ahead of the rest is left as it is.
vec2 fade_and_claim(Light light) {
    float to_beat = uintBitsToFloat(lights.best_scores[MAX_LIGHTS]);
    float fade = min((light.intensity.a - to_beat) / max((FADE - 1.0) * to_beat, 1e-30), 1.0);
    return vec2(fade, fade * (1.0001 - fade));
}

void main() {
    float due = 0.0;
    for (uint rank = 0; rank < MAX_LIGHTS; rank++) due += uintBitsToFloat(lights.best_worths[rank]);
    vec2 sums = vec2(0);
    for (uint i = 0; i < lights.count; i++) sums += worth_of(lights.lights[i]) * fade_and_claim(lights.lights[i]);

    vec2 weights = vec2(1, max(due - sums.x, 0.0) / max(sums.y, 1e-30));
    for (uint i = 0; i < lights.count; i++) {
        Light light = lights.lights[i];
        lights.lights[i].intensity = vec4(light.intensity.rgb * dot(weights, fade_and_claim(light)), 0);
    }
}
