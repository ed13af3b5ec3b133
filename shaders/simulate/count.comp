#version 450
// One thread counts the survivors, and sizes the passes that follow.
#include "bindings.glsl"
#include "../common/lavapipe.glsl"

layout(local_size_x = 1) in;

void main() {
    uint deaths = ledger.dying;
    uint survivors = ledger.beams - deaths;

    ledger.dying = 0;
    ledger.deaths = deaths;
    ledger.death_groups = uvec3(groups_for(deaths), 1, 1);
    ledger.holes_found = 0;
    ledger.holes_filled = 0;

    ledger.survivors = survivors;
    ledger.beams = survivors;
    ledger.beam_groups = uvec3(groups_for(survivors), 1, 1);

    ledger.first_impact = (ledger.first_impact + min(ledger.new_impacts, this_step.impacts)) % this_step.impacts;
    ledger.new_impacts = 0;
    if (UNFOLDED_IN_COMPUTE(this_step.in_frame) == 0) ledger.hits_logged = 0;
}
