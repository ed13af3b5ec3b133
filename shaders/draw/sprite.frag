#version 450
// Shades every technique but `exact`, as a round glow.
#include "material.glsl"

layout(location = 0) in vec2 st;
layout(location = 1) flat in vec4 light;
layout(location = 0) out vec4 added;

void main() { added = vec4(round_light(light, st, dFdx(st), dFdy(st)) * reaching_eye(gl_FragCoord), 0); }
