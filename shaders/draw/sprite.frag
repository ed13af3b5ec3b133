#version 450
// Shades every technique but `exact`.
#include "material.glsl"

layout(location = 0) in vec2 st;
layout(location = 1) flat in vec4 light;
layout(location = 0) out vec4 added;

void main() {
    vec4 texel = TEXTURED ? texture(beam_texture, texture_coordinates(st)) : round_texel(st);
    added = vec4(shade_sprite(light, texel, 1.0 / gl_FragCoord.w, ivec2(gl_FragCoord.xy)), 0);
}
