#version 450
// Turns each impact into a puff of smoke: a few balls that swell and part. A ball is a segment of no length, and is
// drawn as a trail is. Like sparks, they keep no state of their own.
#include "bindings.glsl"
#include "../lib/random.glsl"

layout(local_size_x = GROUP_SIZE) in;

const float SWELLING = 9.0; // It has all but 1 / e of its size after its duration over this.

void main() {
    uint index = gl_GlobalInvocationID.x / PUFF_PARTS, nth = gl_GlobalInvocationID.x % PUFF_PARTS;
    if (index >= frame.impacts) return;
    ImpactState impact = impacts[index];
    EffectParams look = effects_of(impact);
    float age = age_of(impact);
    if (impact.used == 0 || age <= 0.0 || age >= look.puff_seconds) return;

    // The first lies in the middle, and the rest spiral round it by the golden angle.
    SmokeParams smoke = looks[impact.weapon].smokes[OF_PUFF];
    uint key = hash(impact.key - 1 - nth);
    float spent = age / look.puff_seconds, swollen = 1.0 - exp(-SWELLING * spent);
    float size = look.puff_size * swollen + smoke.widening * age * unpack_halves(impact.tint_and_scale).a;
    vec3 way = in_cone(impact.normal, 1.8, max(float(nth) - random(key, 0), 0.0) / float(PUFF_PARTS - 1), random(impact.key, 7) + 0.382 * float(nth));
    float width = size * (nth == 0 ? 0.7 : mix(0.4, 0.65, random(key, 1)));

    // It grows away from the surface, so that no ball's centre gets behind that.
    vec3 centre = impact.struck_at + smoke.drift * age + 0.3 * size * impact.normal + (nth == 0 ? vec3(0) : way * (size - width) / 2.0);

    // While the flash lasts, it burns inside the smoke. As it cools it turns red, and the middle is the last.
    float heat = look.flash > 0.0 ? max(1.0 - age / (look.impact_seconds * (nth == 0 ? 1.0 : mix(0.1, 0.7, random(key, 2)))), 0.0) : 0.0;
    vec3 hue = look.impact_color / max(brightest(look.impact_color), 1e-9);
    vec3 fire = look.impact_color * mix(hue * hue, vec3(1), heat) * (heat * heat * heat * look.puff_opacity);

    // A segment whose share is a third paints one whole dab.
    float fade = (1.0 - spent) * (1.0 - spent), opacity = look.puff_opacity * fade;
    uvec2 end = pack_end((look.puff_color * mean_shade(smoke.shade) + fire) * fade, width);
    uint place = frame.trail_segments + atomicAdd(draws.puffs.instance_count, 1);
    segments[place] = Segment(vec4(centre, -1.0 / 3.0), vec4(centre, 0), end, end);
    segment_coats[place] = SegmentCoat(packHalf2x16(vec2(opacity)), 2 * impact.weapon + OF_PUFF);
}
