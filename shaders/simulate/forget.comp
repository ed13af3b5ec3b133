#version 450
// Before old rows of the target table are used again, the CPU marks them as free and runs this.
// Afterwards no beam refers to them, so none can follow a row's next occupant.
#include "bindings.glsl"
#include "tables.glsl"

layout(local_size_x = GROUP_SIZE) in;

void main() {
    uint slot = thread_index();
    if (slot >= counters.beams) return;
    if (targets[links[slot].target].generation == 0) links[slot].target = NO_TARGET;
}
