// Each weapon's trails form a ring indexed by beam id. So a trail needs no free list, stays put
// when its beam changes slot, and outlives it.

bool find_trail(Beam beam, out uint trail) {
    HomingParams params = homing[weapon_of(beam.route)];
    trail = params.first_trail + beam.name.id / params.trail_every % max(params.trails, 1u);
    return params.trails > 0 && beam.name.id % params.trail_every == 0;
}

void start_trail(Beam beam, float fraction) {
    uint trail;
    if (!find_trail(beam, trail)) return;
    trails[trail].id = beam.name.id;
    trails[trail].weapon = weapon_of(beam.route);
    trails[trail].birth_step = this_step.number;
    trails[trail].interval = homing[weapon_of(beam.route)].trail_interval;
    trails[trail].points[0] = vec4(beam.position, fraction);
}

// The newest point follows the beam, and is left behind every `interval` steps. The trail may have
// gone to a later beam, or been cleared, which leaves an interval of 0.
void extend_trail(Beam beam) {
    uint trail;
    if (!find_trail(beam, trail)) return;
    uint interval = trails[trail].interval;
    if (trails[trail].id != beam.name.id || interval == 0) return;

    uint steps = this_step.number - trails[trail].birth_step;
    uint point = steps / interval + 1;
    float time = float(steps) + (is_alive(beam) ? 1.0 : beam.age);
    trails[trail].points[point % TRAIL_POINTS] = vec4(beam.position, time);
    trails[trail].newest = point;
}
