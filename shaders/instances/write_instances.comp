#version 450
// A thread for each beam that the frame may show: cull it, see whether it is small, and write its instance.
#include "bindings.glsl"
#include "cull.glsl"
#include "look.glsl"
#include "../tiles/footprint.glsl"

layout(local_size_x = GROUP_SIZE) in;

// A list for each technique's beams, then one for its small ones. A group counts its beams here and
// reserves room for all of them at once, instead of every thread contending for one counter.
shared uint lists[2 * MAX_TECHNIQUES];

uint reserve(uint list, uint count) {
    uint technique = list % MAX_TECHNIQUES;
    if (list == technique) return draws.quads[list].first_instance + atomicAdd(draws.quads[list].instance_count, count);
    atomicAdd(draws.small[technique].instance_count, count);
    return atomicAdd(draws.small[technique].first_instance, -count) - count;
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    if (lane < lists.length()) lists[lane] = 0;
    barrier();

    uint slot = min(thread_index(), counters.drawn - 1);
    Shown beam = show(slot);
    bool shown = beam.exists && slot == thread_index() && is_in_any_view(beam.position, beam.size);
    vec4 color = unpack_halves(beam.color);
    bool small = unfixed(frame.is_tiled) != 0 && is_small(beam.position - view.eye, beam.size, brightest(color.rgb) + color.a);
    uint list = looks[beam.weapon].appearance.technique + (small ? MAX_TECHNIQUES : 0);
    uint rank = shown ? atomicAdd(lists[list], 1) : 0;
    barrier();

    if (lane < lists.length() && lists[lane] > 0) lists[lane] = reserve(lane, lists[lane]);
    barrier();

    if (shown) instances[lists[list] + rank] = instance_of(beam);
}
