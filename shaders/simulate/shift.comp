#version 450
// Moves the origin. Thread i takes beam i, impact i and trail point i, where there are that many.
#include "bindings.glsl"
#include "impact_pool.glsl"
#include "trail_history.glsl"

layout(local_size_x = GROUP_SIZE) in;

void main() {
    uint i = thread_index();
    if (i < counters.drawn) motions[i].position -= this_step.shift;
    if (i < impacts.length()) impacts[i].position -= this_step.shift, impacts[i].struck_at -= this_step.shift;
    if (i / TRAIL_POINTS < trails.length()) trails[i / TRAIL_POINTS].points[i % TRAIL_POINTS].position -= this_step.shift;
}
