// Which quad of which technique one draw makes of its beams.

// begin shared with Rust
struct Part {
    uint technique;
    uint quad;  // 0, but for the second and third quads of `crossed`
    uint lines; // what study.vert makes of that quad
    uint first_coat; // that of instance 0. Those of sinking beams and sparks follow the beams'.
};
// end shared with Rust

layout(push_constant) uniform Push { Part pushed; };

// A workaround for lavapipe 22.3, which crashes on a branch that depends only on push constants.
// A quad has four vertices, so this adds 0, but that driver cannot tell.
Part part_to_draw() {
    uint zero = gl_VertexIndex / 4;
    return Part(pushed.technique + zero, pushed.quad + zero, pushed.lines + zero, pushed.first_coat);
}
