// Gravity, thrust, drag and the limits on speed. docs/weapons.md has the formulas.
#include "../lib/homing.glsl"
#include "extras.glsl"

// A part of a step that a beam flies in a straight line: all of it, or what follows a bounce.
struct Leg {
    vec3 mean; // the velocity along that line
    vec3 last; // the velocity at its end
};

// (1 - e^-x) / x, and 1 less that, over x. Both would lose their digits near 0, where their Taylor series serve.
vec2 drag_factors(float x) {
    float second = 0.5 - x * (1.0 / 6.0 - x * (1.0 / 24.0 - x * (1.0 / 120.0 - x / 720.0)));
    if (x < 0.2) return vec2(1.0 - x * second, second);
    float first = (1.0 - exp(-x)) / x;
    return vec2(first, (1.0 - first) / x);
}

// This solves dv/dt = a - drag * v exactly, so a falling beam is on its parabola at any step rate.
Leg under_forces(vec3 velocity, float seconds, PhysicsParams forces) {
    vec2 times = drag_factors(forces.drag * seconds) * seconds;
    vec3 acceleration = forces.gravity - forces.drag * velocity;
    Leg leg = Leg(velocity + acceleration * times.y, velocity + acceleration * times.x);

    // A brake takes off no more speed than there is. A beam that it stops moves for only a part of the leg.
    // One that is weaker than gravity stops nothing, even at the top of a climb.
    vec3 midway = velocity + forces.gravity * seconds / 2.0, heading = unit_or_zero(midway);
    float thrust = max(forces.thrust, -max(dot(leg.last, heading), 0.0) / max(times.x, 1e-20));
    leg = Leg(leg.mean + heading * thrust * times.y, leg.last + heading * thrust * times.x);
    if (thrust == forces.thrust || -forces.thrust < length(forces.gravity)) return leg;
    return Leg(leg.mean * min(length(midway) / max(-forces.thrust * seconds, 1e-20), 1.0), vec3(0));
}

// A beam that has come to rest takes its heading from `before`.
vec3 within_limits(vec3 velocity, vec3 before, vec2 limits) {
    float speed = length(velocity), allowed = clamp(speed, limits.x, limits.y);
    return allowed == speed ? velocity : unit_or_zero(speed > 1e-9 ? velocity : before) * allowed;
}

// The velocity after a share of the leg.
vec3 velocity_on(Leg leg, float share) { return leg.last - 2.0 * (leg.last - leg.mean) * (1.0 - share); }
