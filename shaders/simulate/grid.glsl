// A body is a target that is awake. A grid of cubes over them spares a beam from testing every one.
// Its outer cells reach on for ever, so nothing lies outside it. src/beams/bodies.rs chooses its size.

// begin shared with Rust
const uint MAX_TARGETS = 4096;
const uint GRID_CELLS = 65536;
const uint GRID_ENTRIES = 65536;

// `low` and `high` are the corners of a box round all that it covers during the step.
struct Body {
    vec3 low;
    uint row;
    vec3 high;
    uint group;
};

struct GridParams {
    vec3 corner;
    float cells_per_metre;
    uvec3 cells;
    uint groups; // a bit for each group that has a body other than a plane
    uint bodies;
    uint planes; // They are the first of the bodies, and lie in no cell.
    uvec2 padding;
};

struct GridEntry {
    uint row;
    uint next; // Each cell has a linked list of the bodies that reach into it. Entry 0 ends a list.
};

struct Grid {
    GridParams params;
    Body bodies[MAX_TARGETS];
    uint used;
    uint first_entries[GRID_CELLS];
    GridEntry entries[GRID_ENTRIES];
};
// end shared with Rust

layout(binding = 7) buffer GridBuffer { Grid grid; };

// A point, in cells from the grid's corner.
vec3 in_cells(vec3 point) { return (point - grid.params.corner) * grid.params.cells_per_metre; }
ivec3 cell_at(vec3 place) { return ivec3(clamp(place, vec3(0), vec3(grid.params.cells - 1))); }
uint index_of(ivec3 cell) { return (cell.z * grid.params.cells.y + cell.y) * grid.params.cells.x + cell.x; }
