// Calls a weapon's law. src/beams/law.rs fills in its `parameters`.
#include "../lib/homing.glsl"
#include "custom_law.glsl"

// begin shared with Rust
const uint STRAIGHT = 0;
const uint ACCELERATION = 1;
const uint ADD_VECTOR = 2;
const uint ROTATION = 3;
const uint INTERCEPT = 4;
const uint CUSTOM = 5;
// end shared with Rust

layout(constant_id = 2) const uint LAWS = ~0u; // a bit for each that is compiled in

bool follows(HomingParams params, uint law) { return (LAWS >> law & 1) != 0 && params.law == law; }

// Whether its target appeared, or its homing changed, in the last quarter of the time to its arrival or later.
// A delay is part of a weapon's design, so that is late only from the last sixteenth on.
bool is_late(BeamMotion beam, TargetRow target, HomingParams params, float arrival) {
    float steps = float(min(this_step.number - target.since, this_step.number - params.since));
    return (beam.age_in_steps - steps) * this_step.dt > 0.75 * arrival || params.delay > 0.9375 * arrival;
}

// Without a cap such a beam would jump, and so might one that has taken another target. So it gets at least the time that the
// way takes at its speed. It hurries if it would expire first, unless even MOST_HASTE times that speed is too slow.
float time_to_new_target(float T, BeamMotion beam, TargetRow target, HomingParams params) {
    const float MOST_HASTE = 4.0;
    float speed = max(distance(beam.velocity, target.velocity), max(params.top_speed, 1e-3));
    float needed = distance(beam.position, target.position) / speed, left = life_left(beam);
    return max(T, needed > MOST_HASTE * left ? needed : min(needed, left));
}

// Whether no component is a NaN or beyond a million, which the later passes count on. Without its sign,
// a float's bits are in the order of its size, with the NaNs last. Fast math could drop isnan(), but not this.
bool is_usable(vec3 velocity) {
    return all(lessThanEqual(floatBitsToUint(velocity) & 0x7fffffffu, uvec3(floatBitsToUint(1e6))));
}

// The hundredth of a step keeps rounding from deciding when a delay of whole steps ends.
bool steers(BeamMotion beam, TargetRow target, HomingParams params) {
    return is_sought(target, params) && (beam.age_in_steps + 0.01) * this_step.dt >= params.delay;
}

vec3 steer(Beam beam, TargetRow target, HomingParams params) {
    vec3 v = beam.motion.velocity, d = target.position - beam.motion.position;
    float dt = this_step.dt, age = beam.motion.age_in_steps * dt, lifetime = beam.motion.lifetime;

    if (follows(params, ACCELERATION)) {
        float arrival = params.parameters[0], max_acceleration = params.parameters[1], intensity = params.parameters[2];
        float T = max(arrival * (lifetime - age), dt);
        v = steer_acceleration(v, d, T, max_acceleration, intensity, dt);
    } else if (follows(params, ADD_VECTOR)) {
        float strength = params.parameters[0];
        v = steer_add_vector(v, d, age / lifetime, strength, dt);
    } else if (follows(params, ROTATION)) {
        float chord = params.parameters[0];
        v = steer_rotation(v, d, chord);
    } else if (follows(params, INTERCEPT)) {
        float arrival = params.parameters[0] * lifetime, max_acceleration = params.parameters[1];
        dt = clamp(life_left(beam.motion), 1e-5 * dt, dt); // Its last step is cut short.
        float T = max(arrival - age, dt);
        bool is_new = SEEKING && (beam.links.has_retargeted != 0 || (max_acceleration > 1e9 && is_late(beam.motion, target, params, arrival)));
        if (is_new) T = time_to_new_target(T, beam.motion, target, params);
        v = steer_intercept(v, d, target.velocity, T, max_acceleration, dt);
    } else if (follows(params, CUSTOM)) {
        vec3 k = params.parameters;
        vec3 steered = steer_custom(v, d, target.velocity, age, lifetime, dt, k[0], k[1], k[2]);
        if (is_usable(steered)) v = steered;
    }
    return v;
}
