#version 450
// One segment's part of a trail.
#include "added.glsl"
#include "material.glsl"
#include "trail.glsl"

layout(location = 0) in vec4 ends;
layout(location = 1) flat in vec4 older_light;
layout(location = 2) flat in vec4 newer_light;
layout(location = 3) flat in vec4 brush;

void main() {
    TrailLight light = trail_light(ends, older_light, newer_light, brush);
    add_light(vec4(light.color * unhidden(ivec2(gl_FragCoord.xy), light.depth, HARD_EDGE) * fog_at(light.depth), 0));
}
