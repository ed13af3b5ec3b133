// The grid that spares a beam from testing every body. src/beams/bodies.rs chooses its size.

// A point, in cells from the grid's corner.
vec3 in_cells(vec3 point) { return (point - this_step.grid.corner) * this_step.grid.cells_per_metre; }

ivec3 cell_at(vec3 place) { return ivec3(clamp(place, vec3(0), vec3(this_step.grid.cells - 1))); }

uint index_of(ivec3 cell) { return (cell.z * this_step.grid.cells.y + cell.y) * this_step.grid.cells.x + cell.x; }
