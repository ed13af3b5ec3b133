#version 450
// A thread for each node of the small bodies. A leaf enters itself in every cell that its box reaches.
#include "bindings.glsl"
#include "tables.glsl"
#include "tree.glsl"

layout(local_size_x = GROUP_SIZE) in;

void main() {
    uint node = tree.params.small + thread_index();
    if (node >= tree.params.end || tree.nodes[node].row == NO_TARGET) return;
    ivec3 low = cell_at(tree.nodes[node].low), size = cell_at(tree.nodes[node].high) - low + 1;
    for (int nth = 0; nth < size.x * size.y * size.z; nth++) {
        uint slot = slot_of(low + ivec3(nth % size.x, nth / size.x % size.y, nth / size.x / size.y));
        atomicMax(tree.slots[slot].from_back, TREE_NODES - node);
        atomicMax(tree.slots[slot].end, node + 1);
    }
}
