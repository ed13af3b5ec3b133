#version 450
// Turns each impact into a flash and sparks, which are drawn as `exact` beams. Their motion has a
// closed form, so they keep no state of their own.
#include "bindings.glsl"
#include "../lib/random.glsl"

layout(local_size_x = GROUP_SIZE) in;

const float FLASH_SHARE = 0.5; // of the impact's duration
const float DRAG = 3.0;        // a spark slows by e to this power over the duration
const float STREAK = 0.09;     // seconds of travel that a spark is long

vec4 glowing(vec3 color, float core) { return min(vec4(color, core * max(color.r, max(color.g, color.b))), 65504.0); }

// A ball that swells as it cools, or the level streak that a lens makes of it. Both ride on the
// target. `spent` runs from 0 to 1.
Instance flash(ImpactState impact, EffectParams look, float age, float spent, bool is_streak) {
    float left = 1.0 - spent, heat = left * left * left;
    vec2 size = look.flash * (is_streak ? vec2(0.05 * left + 1e-3, 4.0 - 2.5 * heat) : vec2(1.0 - 0.65 * heat));
    vec4 color = glowing(0.25 * look.impact_color * heat * (is_streak ? 1.0 : heat), 8.0 * left);
    return pack_instance(impact.position + impact.velocity * age, view.right, size, pack_halves(color), spent);
}

Instance spark(ImpactState impact, EffectParams look, float age, float spent, uint key) {
    vec3 thrown = in_cone(impact.normal, 1.2, random(key, 1), random(key, 2)) * look.spark_speed;
    thrown = thrown * mix(0.3, 1.0, random(key, 3)) + impact.velocity;

    float drag = DRAG / look.impact_seconds, slowed = exp(-drag * age);
    vec3 position = impact.position + thrown * (1.0 - slowed) / drag;
    float width = max(look.spark_speed * look.impact_seconds, 0.1) / 220.0;
    float streak = width + length(thrown) * slowed * min(age, STREAK);
    vec4 color = glowing(look.impact_color * (1.0 - spent) * (1.0 - spent), 1.0 - spent);
    return pack_instance(position, thrown * slowed, vec2(width, streak), pack_halves(color), spent);
}

void main() {
    uint index = gl_GlobalInvocationID.x / frame.impact_threads;
    uint nth = gl_GlobalInvocationID.x % frame.impact_threads;
    if (index >= frame.impacts) return;

    ImpactState impact = impacts[index];
    EffectParams look = effects[impact.weapon];
    bool is_flash = nth < FLASH_PARTS; // the rest of an impact's threads are its sparks
    if (impact.used == 0 || nth >= FLASH_PARTS + look.sparks || (is_flash && look.flash == 0.0)) return;

    uint key = hash(impact.key + nth);
    float age = (steps_since(impact.step) - impact.fraction) * frame.dt;
    float spent = age / (look.impact_seconds * (is_flash ? FLASH_SHARE : mix(0.5, 1.0, random(key, 0))));
    if (spent < 0.0 || spent >= 1.0) return;

    sparks[atomicAdd(draws.sparks.instance_count, 1)] =
        is_flash ? flash(impact, look, age, spent, nth == 1) : spark(impact, look, age, spent, key);
}
