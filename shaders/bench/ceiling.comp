#version 450
// The least that any step could cost: reading and writing 32 bytes a beam. Only `bench` runs it.

// begin shared with Rust
const uint CEILING_GROUP_SIZE = 128;

struct Ceiling {
    uint count;
};
// end shared with Rust

layout(local_size_x = CEILING_GROUP_SIZE) in;
layout(push_constant) uniform Push { Ceiling ceiling; };
layout(binding = 0) buffer Memory { vec4 words[][2]; };

void main() {
    uint i = gl_GlobalInvocationID.y * gl_NumWorkGroups.x * CEILING_GROUP_SIZE + gl_GlobalInvocationID.x;
    if (i >= ceiling.count) return;
    vec4 first = words[i][0], second = words[i][1];
    words[i][0] = second;
    words[i][1] = first;
}
