#version 450
// Takes the place of sprite.frag if the material has a texture.
#include "texture.glsl"

layout(location = 0) in vec2 st;
layout(location = 1) flat in vec4 light;
layout(location = 0) out vec4 added;

void main() { added = vec4(textured_light(light, st, dFdx(st), dFdy(st)) * reaching_eye(gl_FragCoord), 0); }
