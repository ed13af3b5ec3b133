#version 450
// A trail is a round brush, 1 - r^2, dragged along its path on screen. Each segment adds its part
// of that integral, so neighbours join without a seam, and there is no side that could twist.
#include "material.glsl"

layout(location = 0) in vec4 ends;
layout(location = 1) flat in vec4 shading;
layout(location = 2) flat in vec4 light;
layout(location = 0) out vec4 added;

void main() {
    vec2 A = ends.xy, path = ends.zw - ends.xy;
    float span = max(length(path), 1e-3);
    float closest = -dot(A, path) / span;

    // The first form has no direction to work with end-on, and the second cancels on a long segment.
    float across = (A.x * path.y - A.y * path.x) / span;
    float miss = span > 1.0 ? across * across : dot(A, A) - closest * closest;
    float h = sqrt(max(1.0 - miss, 0.0));
    float s0 = clamp(-closest, -h, h), s1 = clamp(span - closest, -h, h);

    // End-on the brush does not move and would paint nothing. So a segment counts as at least
    // its share of one dab: 4/3 radii of path, times 3 because the fade averages a third.
    float glow = chord_glow(h, s0, s1) * length(vec2(span, 4.0 * light.a)) / span;

    float t = clamp((closest + (s0 + s1) / 2.0) / span, 0.0, 1.0);
    float depth = mix(shading.z, shading.w, t);
    float shown = unhidden(ivec2(gl_FragCoord.xy), depth, HARD_EDGE) * fog_at(depth);
    added = vec4(light.rgb * mix(shading.x, shading.y, t) * glow * shown, 0);
}
