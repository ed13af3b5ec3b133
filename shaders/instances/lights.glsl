// The light of a beam or an impact, and how much it deserves to be one of the few that the host's solids get.
#include "look.glsl"

Light impact_light(ImpactState impact) {
    EffectParams look = effects_of(impact);
    float age = age_of(impact), left = max(1.0 - age / max(look.impact_seconds, 1e-9), 0.0);
    float heat = impact.used != 0 && age >= 0.0 ? left * left * left : 0.0;

    // It stands off the surface, which it would otherwise only graze.
    float radius = max(0.25 * look.flash, 0.1);
    vec3 position = impact.position + impact.velocity * age + impact.normal * radius;
    return Light(vec4(position, radius), vec4(look.impact_color * look.impact_light * heat, 0));
}

Light beam_light(Shown beam) {
    float fade = beam.exists ? clamp(8.0 * (1.0 - beam.spent), 0.0, 1.0) : 0.0;
    vec3 intensity = unpack_halves(beam.color).rgb * looks[beam.weapon].appearance.light * fade;
    return Light(vec4(beam.position, beam.size.y / 2.0), vec4(intensity, 0));
}

uint key_of(uint slot, Shown beam) { return hash(beam.weapon) + records[slot].id; }

// Bright, and near to any of the frame's views, is best.
float worth_of(Light light) {
    float range = 3e38;
    for (uint i = 0; i < unfixed(frame.view_count); i++) range = min(range, distance(light.position_radius.xyz, frame.views[i].eye));
    return brightest(light.intensity.rgb) / (range + 10.0);
}

// Each keeps a share of luck for life, which sets apart the beams of a ring, and spreads the lights through a crowd.
Merit merit_of(Light light, uint key) {
    float worth = worth_of(light);
    return Merit(floatBitsToUint(worth), floatBitsToUint(worth / (1e-4 + random(key, 0))));
}
