#version 450
// Past the first `survivors` slots lie exactly as many live beams as there are holes before them.
// Each swaps with one. So the work is in proportion to the deaths, and the arrays stay dense.
#include "bindings.glsl"
#include "extras.glsl"

layout(local_size_x = GROUP_SIZE) in;

void main() {
    if (thread_index() >= counters.deaths) return;
    uint slot = counters.survivors + thread_index();
    Beam beam = load_beam(slot);
    if (beam.record.fate != ALIVE) return;

    uint hole = holes[atomicAdd(counters.holes_filled, 1)];
    BeamExtras extra = extras[slot];
    store_beam(slot, load_beam(hole), extras[hole]);
    store_beam(hole, beam, extra);
}
