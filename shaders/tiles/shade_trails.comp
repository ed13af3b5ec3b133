#version 450
// Adds up the light of thin trails. shade.glsl has the `main`.
#include "bindings.glsl"
#include "trail_splat.glsl"
#include "shade.glsl"
