// All weapons' trails share one table. So a trail stays put when its beam changes slot, and outlives it.
#include "../common/trail.glsl"

layout(constant_id = 3) const bool TRAILS = true; // whether any beam can have one
layout(binding = 9) buffer Trails { TrailHistory trails[]; };

// The newest point follows the beam. It is left behind every `interval` steps.
void extend_trail(Beam beam) {
    uint trail = beam.links.trail;
    if (trail == NO_TRAIL) return;
    // It may have been taken away, and given to another beam.
    if (trails[trail].newest == 0 || trails[trail].id != beam.record.id || trails[trail].weapon != beam.links.weapon) return;

    uint steps = this_step.number - trails[trail].birth_step;
    uint point = steps / trails[trail].interval + 1;
    trails[trail].points[point % TRAIL_POINTS] = vec4(beam.motion.position, float(steps) + beam.record.last_fraction);
    trails[trail].newest = point;
    trails[trail].last_step = this_step.number;
}
