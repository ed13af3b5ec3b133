#version 450
// A group for each body, which joins the list of every cell that it reaches into during the step.
#include "bindings.glsl"
#include "grid.glsl"

layout(local_size_x = 8) in; // Most bodies reach into at most 2 by 2 by 2 cells.

// begin shared with Rust
const float GRID_MARGIN = 0.02; // in cells, so that rounding cannot lead a beam round a body
// end shared with Rust

void main() {
    Body body = grid.bodies[grid.params.planes + gl_WorkGroupID.x];
    ivec3 low = cell_at(in_cells(body.low) - GRID_MARGIN);
    uvec3 size = cell_at(in_cells(body.high) + GRID_MARGIN) - low + 1;

    for (uint nth = gl_LocalInvocationIndex; nth < size.x * size.y * size.z; nth += gl_WorkGroupSize.x) {
        ivec3 cell = low + ivec3(nth % size.x, nth / size.x % size.y, nth / size.x / size.y);
        uint entry = atomicAdd(grid.used, 1) + 1;
        grid.entries[entry] = GridEntry(body.row, atomicExchange(grid.first_entries[index_of(cell)], entry));
    }
}
