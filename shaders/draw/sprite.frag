#version 450
// Shades every technique but `exact`, as a round glow: (1 - q)^1.5, where q is the squared distance from the middle.
#include "added.glsl"
#include "material.glsl"

layout(location = 0) in vec2 st;
layout(location = 1) flat in vec4 light;

void main() {
    vec2 on_disc = 2.0 * st - 1.0;
    float inside = max(1.0 - dot(on_disc, on_disc), 0.0);
    Glow glow = glow_of(light, 0.0, dFdx(on_disc), dFdy(on_disc));
    add_light(vec4(light_of(glow, inside * sqrt(inside), 1.0).rgb * reaching_eye(gl_FragCoord), 0));
}
