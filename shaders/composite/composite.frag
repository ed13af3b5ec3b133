#version 450
// The composite of a frame without matter.
#include "composite.glsl"

void main() { blend(light_in(gl_ViewIndex).rgb, 0.0); }
