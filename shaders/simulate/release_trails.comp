#version 450
// A thread for each trail. It frees one that has faded, or that its weapon's share no longer covers.
// The rest are counted, for the next step's shares.
#include "bindings.glsl"
#include "trail_pool.glsl"

layout(local_size_x = GROUP_SIZE) in;

void main() {
    uint trail = thread_index();
    if (trail >= trails.length() || trails[trail].newest == 0) return;

    uint weapon = trails[trail].weapon;
    float share = min(trails[trail].share, counters.trail_share[weapon]);
    if (this_step.number - trails[trail].last_step > aftermaths[weapon].trail_steps) {
        trails[trail].newest = 0;
    } else if (trails[trail].rank >= share) {
        trails[trail].newest = 0;
        atomicAdd(counters.tallies[weapon].trails_lost, 1);
    } else {
        trails[trail].share = share;
        count_demand(trail);
    }
}
