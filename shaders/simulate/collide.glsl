// The first body that a beam touches on its way through a step.
#include "grid.glsl"
#include "targets.glsl"

struct Contact {
    uint row;
    float share; // of the beam's way
};
const Contact NO_CONTACT = Contact(NO_TARGET, 2.0);

// A tie goes to the older target, so the order of a cell's list changes nothing.
void keep_earlier(inout Contact first, Contact other) {
    bool is_earlier = other.share < first.share;
    if (other.share == first.share) is_earlier = targets[other.row].generation < targets[first.row].generation;
    if (is_earlier) first = other;
}

void test_body(inout Contact first, BeamMotion beam, uint row, float start, uint groups) {
    TargetRow body = targets[row];
    float share;
    if (touches(beam, body, start, share) && is_among(body.group, groups)) keep_earlier(first, Contact(row, share));
}

// The cell that a line goes into next, on its way to the cell `last`. This is the walk of Amanatides and
// Woo, "A Fast Voxel Traversal Algorithm for Ray Tracing" (1987).
ivec3 next_cell(ivec3 cell, ivec3 last, vec3 from, vec3 to) {
    ivec3 way = sign(last - cell);
    vec3 leaves = abs(vec3(cell + max(way, 0)) - from) / max(abs(to - from), 1e-9);
    leaves = mix(leaves, vec3(1e30), equal(way, ivec3(0)));
    int axis = leaves.x <= min(leaves.y, leaves.z) ? 0 : leaves.y <= leaves.z ? 1 : 2;
    return cell + way * ivec3(equal(ivec3(axis), ivec3(0, 1, 2)));
}

// Tests the planes, and the bodies in each cell that the beam crosses from the fraction `start` on.
void collide(inout Contact first, BeamMotion beam, float start, uint groups) {
    if (groups == 0) return;
    for (uint plane = 0; plane < grid.params.planes; plane++) test_body(first, beam, grid.bodies[plane].row, start, groups);

    vec3 from = in_cells(beam.position), to = in_cells(beam.position + beam.velocity * ((1.0 - start) * this_step.dt));
    ivec3 cell = cell_at(from), last = cell_at(to);
    uint entry = grid.first_entries[index_of(cell)];
    // Each thread finds its next body first, so that neighbours make their costly tests together.
    while (true) {
        while (entry == 0 && cell != last) {
            cell = next_cell(cell, last, from, to);
            entry = grid.first_entries[index_of(cell)];
        }
        if (entry == 0) break;
        test_body(first, beam, grid.entries[entry].row, start, groups);
        entry = grid.entries[entry].next;
    }
}
