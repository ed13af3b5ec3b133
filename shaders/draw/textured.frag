#version 450
// Takes the place of sprite.frag if the material has a texture.
#include "added.glsl"
#include "texture.glsl"

layout(location = 0) in vec2 st;
layout(location = 1) flat in vec4 light;

void main() { add_light(textured_light(light, st, dFdx(st), dFdy(st)) * reaching_eye(gl_FragCoord)); }
