#version 450
// A segment of a trail that only glows.
#include "trail_quad.glsl"

void main() { place_corner(false); }
