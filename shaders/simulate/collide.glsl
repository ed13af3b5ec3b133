// The first body that a beam touches on its way through a step.
#include "targets.glsl"
#include "tree.glsl"

struct Contact {
    uint row;
    float share; // of the beam's way
};
const Contact NO_CONTACT = Contact(NO_TARGET, 2.0);

// A tie goes to the older target, so the shape of the tree changes nothing.
void keep_earlier(inout Contact first, Contact other) {
    bool is_earlier = other.share < first.share;
    if (other.share == first.share) is_earlier = targets[other.row].generation < targets[first.row].generation;
    if (is_earlier) first = other;
}

// The first node and the end of a range that holds every small body in the cells of the box from `a` to `b`, grown by `radius`.
// If that box is over two cells wide, the tree alone does better.
uvec2 small_bodies_near(vec3 a, vec3 b, float radius) {
    ivec3 low = cell_at(min(a, b) - radius), more = cell_at(max(a, b) + radius) - low;
    if (any(greaterThan(more, ivec3(1)))) return uvec2(tree.params.small, tree.params.end);
    uvec2 most = uvec2(0, tree.params.small);
    // This counts down through the subsets of the axes along which there is a second cell.
    for (int axes = more.x + 2 * more.y + 4 * more.z, some = axes; some >= 0; some = some == 0 ? -1 : some - 1 & axes) {
        Slot slot = tree.slots[slot_of(low + (ivec3(some) >> ivec3(0, 1, 2) & 1))];
        most = max(most, uvec2(slot.from_back, slot.end));
    }
    return uvec2(TREE_NODES - most.x, most.y);
}

// Walks on from `node`, and skips all that is inside one whose box the beam misses. That needs no stack. Returns the next
// body whose box it reaches within `share` of its way. Threads find theirs first, and then make the costly tests together.
uint next_body(inout uint node, uvec2 near, Way way, float radius, uint groups, float share) {
    uint row = NO_TARGET, small = tree.params.small;
    while (row == NO_TARGET && (node = node == small ? near.x : node) < near.y) {
        // The small factor allows for rounding on a long way.
        vec2 span = box_span(way.from, way.velocity * way.seconds, tree.nodes[node].low - radius, tree.nodes[node].high + radius);
        bool enters = span.x <= min(span.y, min(share, 1.0)) * 1.00001 && (tree.nodes[node].groups & groups) != 0;
        if (enters) row = tree.nodes[node].row;
        node = enters ? node + 1 : tree.nodes[node].end;
    }
    return row;
}

void collide(inout Contact first, Way way, uint groups) {
    if (groups == 0) return;
    uvec2 near = small_bodies_near(way.from, way.from + way.velocity * way.seconds, 0.0);
    float share;
    for (uint node = 0, row; (row = next_body(node, near, way, 0.0, groups, first.share)) != NO_TARGET;) {
        if (touches(way, targets[row], share)) keep_earlier(first, Contact(row, share));
    }
}
