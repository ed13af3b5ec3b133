#version 450
// A square over each tile that has splats. There is an instance for each patch, and a tile's first draws them all.
#include "../common/view.glsl"
#include "tile.glsl"

layout(location = 0) in uvec2 tile;
layout(location = 1) in uint nth;
layout(location = 2) in uint count;

layout(location = 0) flat out uvec2 patches; // the first, and how many

void main() {
    vec2 pixel = (vec2(tile) + (nth == 0 ? strip_corner(gl_VertexIndex) : vec2(0))) * float(TILE);
    patches = uvec2(gl_InstanceIndex, count);
    gl_Position = vec4(2.0 * pixel / vec2(pushed.extent) - 1.0, 0, 1);
}
