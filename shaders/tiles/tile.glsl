// What the compute passes share with the draw of their patches.
#extension GL_EXT_scalar_block_layout : require
#include "../common/sizes.glsl"

// begin shared with Rust
// One run of the passes, which draws part of one list for one eye.
struct Round {
    uvec2 extent; // of that eye's part of the light image
    vec2 origin;  // where its viewport starts in that
    uint list;    // in `Draws::small`
    uint quad;    // 0, but for the second and third quads of `crossed`
    uint first;   // in that list
    uint most;    // that it takes from there
};
// end shared with Rust

layout(push_constant) uniform Push { Round pushed; };
