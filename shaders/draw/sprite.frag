#version 450
// Shades every technique but `exact`.
#include "material.glsl"

layout(location = 0) in vec2 st;
layout(location = 1) flat in vec4 light;
layout(location = 0) out vec4 added;

void main() {
    vec4 texel = TEXTURED ? texture(beam_texture, texture_coordinates(st)) : round_texel(st);
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float depth = is_orthographic() ? to_metres(pixel, gl_FragCoord.z) : 1.0 / gl_FragCoord.w;
    float focus = TEXTURED ? 1.0 : focusing(texel.a, 2.0 * pixel_in_radii(dFdx(st), dFdy(st)));
    added = vec4(shade_sprite(light, texel, depth, pixel) * focus * fog_at(depth), 0);
}
