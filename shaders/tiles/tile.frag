#version 450
// Adds a tile's patches to the light image, with one blend for each pixel that has light.
#include "../draw/added.glsl"
#include "../draw/occlusion.glsl"
#include "tile.glsl"

layout(binding = 14, scalar) readonly buffer PatchLight { vec3 patch_light[][TILE * TILE]; };
layout(binding = 21, scalar) readonly buffer PatchDepth { float patch_optical_depth[][TILE * TILE]; };

layout(location = 0) flat in uvec2 patches;

void main() {
    uvec2 within = uvec2(gl_FragCoord.xy) % TILE;
    uint pixel = within.y * TILE + within.x;
    vec4 sum = vec4(0);
    for (uint nth = patches.x; nth < patches.x + patches.y; nth++) sum += vec4(patch_light[nth][pixel], MATTER ? patch_optical_depth[nth][pixel] : 0.0);
    add_light(sum);
}
