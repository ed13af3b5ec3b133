#version 450
// Adds a tile's patches to the light image, with one blend for each pixel that has light.
#include "../draw/added.glsl"
#include "tile.glsl"

layout(binding = 14, scalar) readonly buffer PatchLight { vec3 patch_light[][TILE * TILE]; };

layout(location = 0) flat in uvec2 patches;

void main() {
    uvec2 within = uvec2(gl_FragCoord.xy) % TILE;
    vec3 sum = vec3(0);
    for (uint nth = 0; nth < patches.y; nth++) sum += patch_light[patches.x + nth][within.y * TILE + within.x];
    add_light(sum);
}
