#version 450
// Takes the place of sprite.frag for matter, and if the material has a texture.
#include "added.glsl"
#include "texture.glsl"

layout(location = 0) in vec2 st;
layout(location = 1) flat in vec4 light;
layout(location = 2) flat in uint packed_coat;

void main() {
    Coat coat = unpack_coat(packed_coat);
    vec2 on_disc = 2.0 * st - 1.0, across = dFdx(on_disc), down = dFdy(on_disc);
    float inside = max(1.0 - dot(on_disc, on_disc), 0.0);
    vec4 seen = has_texture(coat) ? textured_light(light, coat, on_disc, across, down, 1.0)
                                  : light_of(glow_of(light, coat.opacity, across, down), inside * sqrt(inside), 1.0);
    add_light(as_drawn(seen) * reaching_eye(gl_FragCoord));
}
