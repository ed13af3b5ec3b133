#version 450
// A trail is a round brush, 1 - r^2, dragged along its path on screen. Each segment adds its part
// of that integral, so neighbours join without a seam, and there is no side that could twist.
#include "material.glsl"

layout(location = 0) in vec4 ends;
layout(location = 1) flat in vec4 older_light;
layout(location = 2) flat in vec4 newer_light;
layout(location = 3) flat in vec4 brush;
layout(location = 0) out vec4 added;

layout(constant_id = 7) const bool CORES = true; // whether any trail has one

const float CORE_RADIUS = 0.12; // in the brush's

// The core is a second brush, 1 / (r^2 + e^2)^1.5, which is peaked like the glare round a lamp. Its value
// at r = 1 is taken off, so that it ends where the first does. A stroke's middle gets about 1.
float core_glow(float e, float miss, float s0, float s1) {
    float m = max(miss, 0.0) + e * e;
    float peaked = (s1 * inversesqrt(m + s1 * s1) - s0 * inversesqrt(m + s0 * s0)) / m;
    return max(peaked - (s1 - s0) * pow(1.0 + e * e, -1.5), 0.0) * e * e / 2.0;
}

// End-on the brush does not move and would paint nothing. So a segment counts as at least its share of
// one dab, which is `dab` radii of path, times 3 because the fade averages a third.
float end_on_gain(float span, float dab) { return length(vec2(span, 3.0 * dab * brush.x)) / span; }

void main() {
    vec2 A = ends.xy, path = ends.zw - ends.xy;
    float span = max(length(path), 1e-3);
    float closest = -dot(A, path) / span;

    // The first form has no direction to work with end-on, and the second cancels on a long segment.
    float across = (A.x * path.y - A.y * path.x) / span;
    float miss = span > 1.0 ? across * across : dot(A, A) - closest * closest;
    float h = sqrt(max(1.0 - miss, 0.0));
    float s0 = clamp(-closest, -h, h), s1 = clamp(span - closest, -h, h);

    float t = clamp((closest + (s0 + s1) / 2.0) / span, 0.0, 1.0);
    vec4 light = mix(older_light, newer_light, t);
    vec3 color = light.rgb * chord_glow(h, s0, s1) * end_on_gain(span, 4.0 / 3.0);

    // Like a thin beam, the core is widened and dimmed rather than lost between pixels. Its middle is white.
    if (CORES && brush.y > 0.0) {
        float e = max(CORE_RADIUS, 0.8 / mix(brush.z, brush.w, t));
        float core = core_glow(e, miss, s0, s1) * end_on_gain(span, 2.0 * e);
        vec3 white = vec3(max(light.r, max(light.g, light.b)));
        color += brush.y * core * (CORE_RADIUS / e) * mix(light.rgb, white, 0.4 * e * e / (max(miss, 0.0) + e * e));
    }
    added = vec4(color * unhidden(ivec2(gl_FragCoord.xy), light.a, HARD_EDGE) * fog_at(light.a), 0);
}
