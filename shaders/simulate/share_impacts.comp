#version 450
// One group frees the impacts that are over, and shares out the pool among the rest and the new hits.
// Then it frees those that their weapon's share no longer covers.
#include "bindings.glsl"
#include "extras.glsl"
#include "impact_pool.glsl"
#include "shares.glsl"
#include "tables.glsl"

layout(local_size_x = GROUP_SIZE) in;

// At the step's start.
float age_of(ImpactState impact) { return (float(this_step.number - impact.step) - impact.fraction) * this_step.dt; }

// From this step on it moves as its target now does, if that is still there.
void follow_target(uint entry, ImpactState impact) {
    TargetRow target = targets[impact.target];
    if (target.generation != impact.generation || target.presence != AWAKE) return;
    impacts[entry].position += (impact.velocity - target.velocity) * age_of(impact);
    impacts[entry].velocity = target.velocity;
}

// Whether neither its effect nor its sinking beam can show in this step.
bool is_over(ImpactState impact) {
    AftermathParams params = aftermaths[impact.weapon];
    float age = age_of(impact);
    vec2 sinking = params.sinking * scale_in(impact.tint_and_scale);
    bool has_sunk = (age - sinking.y) * length(impact.beam_velocity) >= sinking.x;
    return age >= params.impact_seconds && (has_sunk || age * impact.spent >= impact.beam_age);
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    for (uint weapon = lane; weapon < MAX_WEAPONS; weapon += GROUP_SIZE) {
        wanted[weapon] = counters.new_impacts[weapon];
        counters.new_impacts[weapon] = 0;
    }
    barrier();
    for (uint entry = lane; entry < impacts.length(); entry += GROUP_SIZE) {
        if (impacts[entry].used == 0) continue;
        ImpactState impact = impacts[entry];
        follow_target(entry, impact);
        if (is_over(impact)) impacts[entry].used = 0;
        else atomicAdd(wanted[impact.weapon], demand_behind(impact.share, impact.key));
    }

    find_level(this_step.impacts);
    for (uint weapon = lane; weapon < MAX_WEAPONS; weapon += GROUP_SIZE) counters.impact_share[weapon] = share_of(weapon);
    for (uint entry = lane; entry < impacts.length(); entry += GROUP_SIZE) {
        if (impacts[entry].used == 0) continue;
        uint weapon = impacts[entry].weapon;
        impacts[entry].share = min(impacts[entry].share, share_of(weapon));
        if (rank_of_impact(impacts[entry].key) < impacts[entry].share) continue;
        impacts[entry].used = 0;
        atomicAdd(counters.tallies[weapon].impacts_lost, 1);
    }

    // This pass runs after the deaths, and again after the births. Each time, one of these is 0.
    if (lane == 0) {
        counters.endings = counters.unshared + counters.ended_at_birth;
        counters.unshared = 0;
    }
}
