#version 450
// Adds up the light of small beams. shade.glsl has the `main`.
#include "bindings.glsl"
#include "beam_splat.glsl"
#include "shade.glsl"
