#version 450
// The least that any step could cost: reading and writing 32 bytes a beam. Only `bench` runs it.

layout(local_size_x = 128) in;
layout(push_constant) uniform Ceiling { uint count; };
layout(binding = 0) buffer Memory { vec4 words[][2]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= count) return;
    vec4 first = words[i][0], second = words[i][1];
    words[i][0] = second;
    words[i][1] = first;
}
