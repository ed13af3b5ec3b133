// Each emitter's trails form a ring indexed by beam id. So a trail needs no free list, stays put
// when its beam changes slot, and outlives it.

bool find_trail(Beam beam, out uint trail) {
    HomingParams flight = homing_params[emitter_of(beam.route)];
    trail = flight.first_trail + beam.id / this_step.trail_stride % max(flight.trails, 1u);
    return flight.trails > 0 && beam.id % this_step.trail_stride == 0;
}

void start_trail(Beam beam, float fraction) {
    uint trail;
    if (!find_trail(beam, trail)) return;
    trails[trail].id = beam.id;
    trails[trail].emitter = emitter_of(beam.route);
    trails[trail].birth_step = this_step.number;
    trails[trail].points[0] = vec4(beam.position, fraction);
}

// The newest point follows the beam, and is left behind every `trail_interval` steps.
void extend_trail(Beam beam) {
    uint trail;
    if (!find_trail(beam, trail) || trails[trail].id != beam.id) return;
    uint steps = this_step.number - trails[trail].birth_step;
    uint point = steps / homing_params[emitter_of(beam.route)].trail_interval + 1;
    float time = float(steps) + (is_alive(beam) ? 1.0 : beam.age);
    trails[trail].points[point % TRAIL_POINTS] = vec4(beam.position, time);
    trails[trail].newest = point;
}
