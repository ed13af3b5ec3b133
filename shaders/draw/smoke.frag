#version 450
// One segment's part of a trail or a puff of matter. Smoke is shaded as a lumpy tube, with a side that the sun lights.
#include "added.glsl"
#include "material.glsl"
#include "trail.glsl"
#include "../instances/tables.glsl"
#include "../lib/random.glsl"
#include "lumps.glsl"

layout(location = 0) in vec4 ends;
layout(location = 1) flat in vec4 older_light;
layout(location = 2) flat in vec4 newer_light;
layout(location = 3) flat in vec4 brush;
layout(location = 4) flat in vec4 older_in_air;
layout(location = 5) flat in vec4 newer_in_air;
layout(location = 6) flat in vec2 opacities;
layout(location = 7) flat in vec4 sun_and_billow;
layout(location = 8) flat in vec4 shade_and_detail;

// Where the segment's line passes nearest to the pixel. Its neighbours find the same point, so no joint shows. End-on, or
// in smoke that hardly moves, that could be any distance off. So it is kept to where the depth and the radius are about its own.
float nearest_t(vec4 to_ends, float pixels, float radius) {
    vec2 path = to_ends.zw - to_ends.xy;
    float change = max(abs(newer_light.a - older_light.a) / radius, 5.0 * abs(brush.w - brush.z) / pixels), reach = 1.0 / max(change, 0.1);
    return clamp(-dot(to_ends.xy, path) / max(dot(path, path), 1e-4), -reach, 1.0 + reach);
}

// What to multiply the smoke's light and its optical depth by. Each is about 1 on the whole. Its radius is given in pixels, and in metres.
vec4 relief(float t, float pixels, float radius) {
    vec4 to_ends = ends * max(brush.zzww, LEAST_RADIUS);
    float nearest = nearest_t(to_ends, pixels, radius), size = mix(older_in_air.w, newer_in_air.w, t), billow = sun_and_billow.w;
    vec2 on_disc = -mix(to_ends.xy, to_ends.zw, nearest) / pixels;
    float inside = max(1.0 - dot(on_disc, on_disc), 0.0);
    vec3 normal = mat3(normalize(view.ndc_to_ray[0]), normalize(view.ndc_to_ray[1]), -view.forward) * vec3(on_disc, sqrt(inside));
    vec3 place = mix(older_in_air.xyz, newer_in_air.xyz, nearest) + normal * size;
    vec4 lumps = billow * lumps_of_size(place, 1.3 * size, size / pixels);

    // Between the lumps it is darker, and its outline is eaten away.
    float thickness = mix(1.0, 1.5 * smoothstep(0.0, 0.55, inside - 0.3 - 1.9 * lumps.w), min(2.0 * billow, 1.0));
    float sunlit = smoothstep(-0.5, 0.9, dot(normalize(normal + 2.2 * lumps.xyz), sun_and_billow.xyz) - 0.9 * lumps.w);
    return vec4(mix(shade_and_detail.rgb, vec3(1), sunlit) / mean_shade(shade_and_detail.rgb), 1) * thickness;
}

void main() {
    TrailLight seen = trail_light(ends, older_light, newer_light, brush);
    vec4 light = vec4(seen.color, mix(opacities.x, opacities.y, seen.t) * seen.glow);

    // The thinnest smoke is plain, as the tiles draw it. Wider smoke has relief, and fades out as it nears a solid.
    float pixels = mix(brush.z, brush.w, seen.t), radius = pixels * pixel_at(seen.depth);
    float detail = shade_and_detail.a * clamp(pixels / LEAST_RADIUS - 1.0, 0.0, 1.0), fading = max(0.5 * radius * detail, 1.0 / HARD_EDGE);
    light *= unhidden(ivec2(gl_FragCoord.xy), seen.depth, 1.0 / fading) * fog_at(seen.depth);
    if (detail > 0.0 && light.a > 0.0) light *= mix(vec4(1), relief(seen.t, pixels, radius), detail);
    add_light(light);
}
