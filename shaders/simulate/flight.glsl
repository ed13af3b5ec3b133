// One beam's step: steer, move, test for a hit, expire.
#include "../lib/homing.glsl"
#include "../lib/sweep.glsl"

// Round numbers should not hang on rounding, so a limit counts as reached a little early.
bool has_reached(float age, float limit) { return (age + 0.01) * this_step.dt >= limit; }

// A beam without a target gets the last entry, and ignores it.
Target target_for(Beam beam) { return targets[min(target_of(beam.route), MAX_TARGETS - 1)]; }

bool follows(HomingParams flight, uint law) { return (LAWS >> law & 1) != 0 && flight.law == law; }

vec3 steer(Beam beam, Target target) {
    HomingParams flight = homing_params[emitter_of(beam.route)];
    vec3 v = beam.velocity, d = target.position - beam.position;
    float dt = this_step.dt, age = beam.age * dt;
    if (target_of(beam.route) == NO_TARGET || !has_reached(beam.age, flight.delay)) return v;

    if (follows(flight, ACCELERATION)) {
        float T = max(flight.arrival * (beam.lifetime - age), dt);
        v = steer_acceleration(v, d, T, flight.max_acceleration, flight.gain, dt);
    } else if (follows(flight, ADD_VECTOR)) {
        v = steer_add_vector(v, d, age / beam.lifetime, flight.gain, dt);
    } else if (follows(flight, ROTATION)) {
        v = steer_rotation(v, d, flight.gain);
    } else if (follows(flight, INTERCEPT)) {
        float T = max(flight.arrival * beam.lifetime - age, dt);
        v = steer_intercept(v, d, target.velocity, T, flight.max_acceleration, dt);
    }
    return v;
}

// Flies from the fraction `start` to the step's end, or to the first contact.
void move(inout Beam beam, Target target, float start) {
    float seconds = (1.0 - start) * this_step.dt;
    vec3 offset = beam.position - target.position - target.velocity * start * this_step.dt;
    float fraction;
    bool hit = sweep_sphere(offset, (beam.velocity - target.velocity) * seconds, target.radius, fraction);
    hit = hit && target_of(beam.route) != NO_TARGET;

    beam.position += beam.velocity * (hit ? seconds * fraction : seconds);
    beam.age += 1.0 - start;
    if (hit || has_reached(beam.age, beam.lifetime)) {
        beam.lifetime = hit ? HIT : EXPIRED;
        beam.age = hit ? mix(start, 1.0, fraction) : 1.0;
    }
}
