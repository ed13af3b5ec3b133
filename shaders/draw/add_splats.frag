#version 450
// Adds the small beams to the picture.
#include "../common/view.glsl"
#include "splats.glsl"

layout(binding = 10) uniform usamplerBuffer splats;
layout(location = 0) out vec4 added;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 sum = ivec3(unpack_channels(texelFetch(splats, sum_index(pixel)).xy));
    vec3 carries = ivec3(unpack_channels(texelFetch(splats, carry_index(pixel)).xy));

    // It stops short of what a half float holds.
    added = vec4(min((sum + carries * float(1u << SPLAT_BITS)) / SPLAT_ONE, 60000.0), 0);
}
