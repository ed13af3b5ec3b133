// What the compute passes share with the draw of their patches.
#include "../common/small.glsl"

// begin shared with Rust
// One run of the passes, which draws some of one technique's small beams for one eye.
struct Round {
    uvec2 extent; // of that eye's part of the light image
    vec2 origin;  // where its viewport starts in that
    uint technique;
    uint quad;  // 0, but for the second and third quads of `crossed`
    uint first; // among that technique's small beams
    uint most;
};
// end shared with Rust

layout(push_constant) uniform Push { Round pushed; };
