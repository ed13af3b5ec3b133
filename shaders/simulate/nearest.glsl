// A new target for a beam that has lost its own.
#include "targets.glsl"
#include "tree.glsl"

// begin shared with Rust
const uint TREE_DEPTH = 40;
// end shared with Rust

const float NEVER = 3e38;

// No centre of a body of this group inside the node has a smaller squared distance from the point.
float squared_range(uint node, uint group, vec3 point) {
    vec3 gap = point - clamp(point, tree.nodes[node].centres[0], tree.nodes[node].centres[1]);
    return is_among(group, tree.nodes[node].groups) ? dot(gap, gap) : NEVER;
}

// The row of the body of this group whose centre is nearest, or of the oldest of several.
uint nearest_in(uint group, vec3 point, float fraction) {
    // At each fork it takes the nearer subtree, and stacks the other. By the time that comes up, it is mostly too far.
    uint stack[TREE_DEPTH], stacked = 1, nearest = NO_TARGET;
    stack[0] = tree.params.root;
    float least = 1e37;
    while (stacked > 0) {
        uint node = stack[--stacked];
        float range = squared_range(node, group, point);
        while (range <= least && tree.nodes[node].row == NO_TARGET) {
            uint first = node + 1, second = tree.nodes[first].end;
            vec2 ranges = vec2(squared_range(first, group, point), squared_range(second, group, point));
            node = ranges.x <= ranges.y ? first : second;
            range = min(ranges.x, ranges.y);
            if (max(ranges.x, ranges.y) <= least) stack[stacked++] = first + second - node;
        }
        if (range > least) continue;

        uint row = tree.nodes[node].row;
        vec3 offset = offset_from(targets[row], point, fraction);
        float squared = dot(offset, offset);
        if (squared > least || (squared == least && targets[row].generation > targets[nearest].generation)) continue;
        least = squared;
        nearest = row;
    }
    return nearest;
}

// If a beam's target is not awake, a weapon that asks for it takes the nearest of the same group.
// Returns whether it did.
bool retarget(inout Beam beam, float fraction) {
    uint row = beam.links.target;
    if (weapons[beam.links.weapon].lost != SEEK_NEAREST || row == NO_TARGET || targets[row].presence == AWAKE) return false;

    // Even its own counts as a new one, if that is the first to appear.
    beam.links.has_retargeted = 1;
    uint group = targets[row].group;
    bool has_any = tree.params.root < tree.params.end && is_among(group, tree.nodes[tree.params.root].groups);
    if (has_any) beam.links.target = nearest_in(group, beam.motion.position, fraction);
    return true;
}
