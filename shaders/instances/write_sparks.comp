#version 450
// Turns each impact into a flash and sparks, which are drawn as `exact` beams. Their motion has a
// closed form, so they keep no state of their own.
#include "bindings.glsl"
#include "../lib/random.glsl"

layout(local_size_x = GROUP_SIZE) in;

const float FLASH_SHARE = 0.5; // of the impact's duration
const float DRAG = 3.0;        // a spark slows by e to this power over the duration
const float STREAK = 0.05;     // seconds of travel that a spark is long

// One part of an impact. Its opacity fades as its light does.
struct Particle {
    Instance instance;
    float fade;
};

uvec2 glowing(vec3 color, float core) { return pack_halves(within_halves(vec4(color, core * brightest(color)))); }

// Part 0 is a small white-hot ball, part 1 a faint halo that swells, and part 2 the level streak that a
// lens makes of them. All ride on the target. `spent` runs from 0 to 1.
Particle flash(ImpactState impact, EffectParams look, float age, float spent, uint part) {
    float left = 1.0 - spent, heat = left * left * left;
    vec2 size = part == 0 ? vec2(0.45 - 0.2 * heat) : part == 1 ? vec2(1.0 - 0.5 * heat) : vec2(0.03, 3.0 - 1.5 * heat);
    float brightness = part == 0 ? heat * heat : part == 1 ? 0.04 * heat : 0.1 * heat * heat;
    uvec2 color = glowing(look.impact_color * brightness, 3.0 * heat);
    return Particle(pack_instance(impact.position + impact.velocity * age, view.right, look.flash * size, color, spent), brightness);
}

// No two are alike: a few are fast and bright, most are slow embers, and they leave one after another.
// They keep within 75 degrees of the normal, so none goes into the surface.
Particle spark(ImpactState impact, EffectParams look, float age, float spent, uint key) {
    float vigour = random(key, 3), size = random(key, 4), left = 1.0 - spent;
    vec3 thrown = in_cone(impact.normal, 0.74, random(key, 1), random(key, 2)) * look.spark_speed;
    thrown *= mix(0.12, 1.0, vigour * vigour);

    // It slows until it moves with the target. Its streak covers where it has just been.
    float drag = DRAG / look.impact_seconds;
    vec2 flown = (1.0 - exp(-drag * vec2(age, max(age - STREAK * (0.5 + size), 0.0)))) / drag;
    vec3 position = impact.position + impact.velocity * age_of(impact) + thrown * (flown.x + flown.y) / 2.0;
    float width = max(look.spark_speed * look.impact_seconds, 0.1) * mix(0.0004, 0.0024, size * size * size);

    // As it cools, its weaker channels die first, so orange turns red.
    vec3 hue = look.impact_color / max(brightest(look.impact_color), 1e-9);
    vec3 color = look.impact_color * mix(hue, vec3(1), left) * left * left;
    vec2 streak = vec2(width, width + length(thrown) * (flown.x - flown.y));
    return Particle(pack_instance(position, thrown, streak, glowing(color, left * left), spent), left * left);
}

void main() {
    uint index = gl_GlobalInvocationID.x / frame.impact_threads;
    uint nth = gl_GlobalInvocationID.x % frame.impact_threads;
    if (index >= frame.impacts) return;

    ImpactState impact = impacts[index];
    EffectParams look = effects_of(impact);
    bool is_flash = nth < FLASH_PARTS; // the rest of an impact's threads are its sparks
    if (impact.used == 0 || nth >= FLASH_PARTS + look.sparks || (is_flash && look.flash == 0.0)) return;

    uint key = hash(impact.key + nth);
    float wait = is_flash ? 0.0 : 0.12 * look.impact_seconds * random(key, 5) * random(key, 6);
    float age = age_of(impact) - wait;
    float spent = age / (look.impact_seconds * (is_flash ? FLASH_SHARE : mix(0.3, 0.88, random(key, 0))));
    if (spent < 0.0 || spent >= 1.0) return;

    Particle part = is_flash ? flash(impact, look, age, spent, nth) : spark(impact, look, age, spent, key);

    // Glows fill the room from its front, and matter from its back.
    bool is_matter = look.impact_opacity > 0.0;
    uint rank = atomicAdd(draws.sparks[uint(is_matter)].instance_count, 1);
    uint place = is_matter ? atomicAdd(draws.sparks[1].first_instance, -1) - 1 : draws.sparks[0].first_instance + rank;
    sparks[place] = part.instance;
    if (is_matter) coats[frame.capacity + place] = pack_coat(Coat(look.impact_opacity * part.fade, NO_TEXTURE));
}
