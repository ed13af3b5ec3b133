#version 450
// Adds the small beams to the picture.
#include "../common/view.glsl"
#include "splats.glsl"

layout(binding = 6) readonly buffer Splats { uint splats[]; };
layout(location = 0) out vec4 added;

void main() {
    uint index = splat_index(ivec2(gl_FragCoord.xy));
    added = vec4(vec3(splats[index], splats[index + 1], splats[index + 2]) / SPLAT_ONE, 0);
}
