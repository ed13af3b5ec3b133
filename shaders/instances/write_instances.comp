#version 450
// A thread for each beam that the frame may show: cull it, see whether it is small, and write its instance.
// Each group also notes the best light among its beams, for find_lights.comp.
#include "bindings.glsl"
#include "cull.glsl"
#include "lights.glsl"

layout(local_size_x = GROUP_SIZE) in;
layout(constant_id = 1) const bool LIGHTING = true; // whether any beam has a light

// Each list has a part of each of these kinds. A group counts its beams here and
// reserves room for all of them at once, instead of every thread contending for one counter.
const uint LARGE = 0, SMALL = 1, FOLLOWED = 2;
shared uint parts[3 * MAX_LISTS];
shared Merit best;

uint reserve(uint part, uint count) {
    uint list = part % MAX_LISTS, kind = part / MAX_LISTS;
    if (kind == LARGE) return draws.quads[list].first_instance + atomicAdd(draws.quads[list].instance_count, count);
    if (kind == FOLLOWED) return draws.followed[list].first_instance + atomicAdd(draws.followed[list].instance_count, count);
    atomicAdd(draws.small[list].instance_count, count);
    return atomicAdd(draws.small[list].first_instance, -count) - count;
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    if (lane < parts.length()) parts[lane] = 0;
    if (LIGHTING && lane == 0) best = Merit(0, 0);
    barrier();

    uint slot = min(thread_index(), counters.drawn - 1);
    Shown beam = show(slot);
    bool shown = beam.exists && slot == thread_index() && is_in_any_view(beam.position, beam.size);
    bool small = unfixed(frame.tiles_beams) != 0 && is_small_in_all_views(beam.position, stored_size(beam.size));
    uint kind = slot + 1 == counters.followed ? FOLLOWED : small ? SMALL : LARGE;
    uint part = kind * MAX_LISTS + looks[beam.weapon].appearance.list;
    uint rank = shown ? atomicAdd(parts[part], 1) : 0;
    if (LIGHTING && looks[beam.weapon].appearance.light > 0.0) {
        Merit merit = merit_of(beam_light(beam), key_of(slot, beam));
        if (merit.score > best.score) atomicMax(best.score, merit.score);
        if (merit.worth > best.worth) atomicMax(best.worth, merit.worth);
    }
    barrier();

    if (lane < parts.length() && parts[lane] > 0) parts[lane] = reserve(lane, parts[lane]);
    if (lane == 0 && slot == thread_index()) best_merits[slot / GROUP_SIZE] = LIGHTING ? best : Merit(0, 0);
    barrier();

    if (shown) instances[parts[part] + rank] = instance_of(beam);
    if (CHANGING && shown && frame.has_coats != 0) coats[parts[part] + rank] = pack_coat(beam.coat);
}
