#version 450
// A thread for each small beam writes its index into the sorted list.
#include "bindings.glsl"

layout(local_size_x = GROUP_SIZE) in;

void main() {
    uint index = thread_index();
    if (is_set_aside(index)) sorted[bins[places[index].bin].first + places[index].rank] = index;
}
