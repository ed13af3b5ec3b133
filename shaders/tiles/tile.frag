#version 450
// Adds a tile's patches to the light image, with one blend for each pixel that has light.
#include "tile.glsl"

layout(binding = 13) readonly buffer PatchLight { uvec2 patch_light[][TILE * TILE]; };

layout(location = 0) flat in uvec2 patches;
layout(location = 0) out vec4 added;

void main() {
    uvec2 within = uvec2(gl_FragCoord.xy) % TILE;
    vec3 sum = vec3(0);
    for (uint nth = 0; nth < patches.y; nth++) {
        uvec2 halves = patch_light[patches.x + nth][within.y * TILE + within.x];
        vec4 light = vec4(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y));
        sum += light.rgb * light.a;
    }
    if (sum == vec3(0)) discard;
    added = vec4(sum, 0);
}
