// A body is a target that is awake. A tree of boxes round them spares a beam from testing every one.
// src/beams/tree.rs builds it for each step. An endless grid of cubes, hashed into slots, is a short cut into it.
#ifndef TREE_GLSL
#define TREE_GLSL

// begin shared with Rust
const uint TREE_NODES = 8192; // two for each target that there can be
const uint GRID_SLOTS = 65536;

// A box round all that some bodies cover during the step. A node is followed by its two subtrees, or is a leaf.
struct Node {
    vec3 low;
    vec3 high;
    vec3 centres[2]; // the corners of a box round their centres alone
    uint end;    // the node that comes after all that is inside this one
    uint groups; // a bit for each group that is inside
    uint row;    // of a leaf's body, or else NO_TARGET
};

// The leaves in a slot's cells lie from the node TREE_NODES - `from_back` up to `end`. So zeros stand for none.
struct Slot {
    uint from_back;
    uint end;
};

struct TreeParams {
    uint root;  // Before it, each plane has an endless leaf.
    uint small; // The bodies from this node on are in the grid.
    uint end;
    float cells_per_metre;
    uint slots;
};

struct Tree {
    TreeParams params;
    Node nodes[TREE_NODES];
    Slot slots[GRID_SLOTS];
};
// end shared with Rust

layout(binding = 7) buffer TreeBuffer { Tree tree; };

ivec3 cell_at(vec3 point) { return ivec3(floor(clamp(point * tree.params.cells_per_metre, -1e9, 1e9))); }

// Large odd factors scatter neighbouring cells.
uint slot_of(ivec3 cell) {
    uvec3 parts = uvec3(cell) * uvec3(0xd1b54a33u, 0xabc98389u, 0x8cb92ba7u);
    return (parts.x + parts.y + parts.z >> 16) * tree.params.slots >> 16;
}

#endif
