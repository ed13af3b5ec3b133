// How threads are numbered, and how buffers are laid out.
#ifndef COMPUTE_GLSL
#define COMPUTE_GLSL
#extension GL_EXT_scalar_block_layout : require

// The scalar layout is C's, so a struct agrees byte for byte with the twin that build.rs writes for Rust.
// RenderDoc guesses the layout, and rounds a struct with a vec3 up to 16 bytes unless some vector lies
// across such a boundary. So some structs end in `padding`.
layout(scalar) buffer;

// begin shared with Rust
const uint GROUP_SIZE = 128;

// VkDispatchIndirectCommand. It is no uvec3, because Metal has no atomics on a vector's components.
struct DispatchCommand {
    uint x;
    uint y;
    uint z;
};
// end shared with Rust

// A device may take only 65,535 groups in a row. `Commands::dispatch` folds them in the same way.
DispatchCommand groups_for(uint threads) {
    uint groups = (threads + GROUP_SIZE - 1) / GROUP_SIZE, rows = groups / 65535 + 1;
    return DispatchCommand((groups + rows - 1) / rows, rows, 1);
}

uint thread_index() { return gl_GlobalInvocationID.y * gl_NumWorkGroups.x * GROUP_SIZE + gl_GlobalInvocationID.x; }

#endif
