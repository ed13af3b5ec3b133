#version 450
// The bloom's widest blur. Shrinking and enlarging use square filters, and round a very bright light their
// far edge would show. This filter is round, and fades so steadily that it hides them.
#include "resample.glsl"

// In cells. The weight falls to 1/e in each FALLOFF, and is eased to nothing at REACH.
const float FALLOFF = 0.82;
const int REACH = 12;

void main() {
    ivec2 centre = ivec2(gl_FragCoord.xy);
    ivec2 first = max(centre - REACH + 1, 0), last = min(centre + REACH, textureSize(source, 0)) - 1;
    vec2 cell = resample.cell * textureSize(source, 0);
    vec4 sum = vec4(0);
    for (int y = first.y; y <= last.y; y++) {
        for (int x = first.x; x <= last.x; x++) {
            float r = length(vec2(x - centre.x, y - centre.y) / cell);
            float weight = exp(-r / FALLOFF) * (1.0 - smoothstep(0.6 * REACH, REACH, r));
            sum += weight * vec4(texelFetch(source, ivec2(x, y), 0).rgb, 1);
        }
    }
    color = sum / sum.a;
}
