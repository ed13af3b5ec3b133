// Where a volley's `nth` beam is born, and with what velocity.

const float QUARTER_TURN = 1.5707963;

// The steps from the volley's first birth to this one, which is at the step's end at the latest.
float wait_for(VolleyParams volley, uint nth) { return min(float(nth) * volley.spacing, 1.0 - volley.first_fraction); }

// Vulkan's sin may be out by 0.0005. That is too much for a velocity, whose error grows all through the flight,
// and for a muzzle that stands on a deck. So this takes off half turns, and sums the Taylor series to the 11th power.
vec3 sine(vec3 angle) {
    vec3 half_turns = round(angle / 3.1415927);
    vec3 x = clamp(angle - 3.1415927 * half_turns, -QUARTER_TURN, QUARTER_TURN), sum = vec3(1);
    for (int power = 11; power > 1; power -= 2) sum = 1.0 - sum * x * x / float(power * (power - 1));
    return x * sum * (1.0 - 2.0 * mod(half_turns, 2.0));
}

vec2 cosine_and_sine(float angle) { return sine(vec3(angle + QUARTER_TURN, angle, 0)).xy; }

// The CPU gives the muzzle at the volley's first birth. Only the rest is worked out here.
vec3 muzzle_after(VolleyParams volley, float seconds) {
    vec3 swing = sine(volley.sway_angle + volley.sway_rate * seconds) - sine(volley.sway_angle);
    return volley.muzzle + volley.muzzle_velocity * seconds + volley.sway_amplitude * swing;
}

// From the muzzle at this fraction, to the same fraction of the line from its first place in the step to its last.
// `chord` is the velocity along that line.
vec3 sag_at(VolleyParams volley, float fraction, out vec3 chord) {
    vec3 turn = volley.sway_rate * this_step.dt, first = volley.sway_angle - turn * volley.first_fraction;
    chord = volley.muzzle_velocity + volley.sway_amplitude * (sine(first + turn) - sine(first)) / this_step.dt;
    return volley.sway_amplitude * (mix(sine(first), sine(first + turn), fraction) - sine(first + turn * fraction));
}

vec3 muzzle_velocity_after(VolleyParams volley, float seconds) {
    vec3 cosine = sine(volley.sway_angle + volley.sway_rate * seconds + QUARTER_TURN);
    return volley.muzzle_velocity + volley.sway_amplitude * volley.sway_rate * cosine;
}

// A ring's beams all leave `spread` off the direction, each at its own azimuth. A fan's share one
// azimuth, and each has its own angle off the direction.
vec3 in_pattern(VolleyParams volley, vec3 direction, uint nth, float seconds) {
    float place = float((volley.first_place + nth) % volley.places), places = float(volley.places);
    float azimuth = volley.azimuth + volley.spin * seconds, angle = volley.spread;
    if (volley.pattern == RING) azimuth += 6.2831853 * place / places;
    else angle *= (2.0 * place - (places - 1.0)) / max(places - 1.0, 1.0);

    vec3 level = cross(direction, volley.up);
    if (dot(level, level) <= 1e-12) level = abs(direction.x) < 0.9 ? vec3(1, 0, 0) : vec3(0, 0, 1);
    vec3 x = normalize(level - direction * dot(direction, level));
    vec3 side = mat2x3(x, cross(direction, x)) * cosine_and_sine(azimuth);
    return normalize(mat2x3(direction, side) * cosine_and_sine(angle));
}

// It has yet to be launched.
Beam at_muzzle(VolleyParams volley, uint nth) {
    vec3 muzzle = muzzle_after(volley, wait_for(volley, nth) * this_step.dt);
    uint target = births.target_lists[volley.first_target + nth % volley.targets];
    BeamRecord record = BeamRecord(volley.first_id + nth, volley.tag, vec3(0), ALIVE, 1.0, 0);
    return Beam(BeamMotion(muzzle, 0.0, vec3(0), 0.0), BeamLinks(volley.weapon, target, 0, NO_TRAIL), record);
}

void launch(inout Beam beam, VolleyParams volley, uint nth, TargetRow target, float fraction) {
    uint key = key_of(volley.weapon, beam.record.id);
    float seconds = wait_for(volley, nth) * this_step.dt;

    vec3 direction = volley.direction, sight = -offset_from(target, beam.motion.position, fraction);
    bool can_aim = beam.links.target != NO_TARGET && dot(sight, sight) > 1e-18;
    if (volley.aims != 0 && can_aim) direction = normalize(sight);

    vec3 velocity = volley.pattern == RANDOM ? in_cone(direction, volley.cone, random(key, 2), random(key, 3))
                                             : in_pattern(volley, direction, nth, seconds);
    velocity *= volley.speed.x + (volley.speed.y - volley.speed.x) * random(key, 4);
    if (volley.inherit != 0.0) beam.record.inherited = volley.inherit * muzzle_velocity_after(volley, seconds);

    beam.motion.position += in_disc(direction, random(key, 0), random(key, 1)) * volley.radius;
    beam.motion.velocity = velocity + beam.record.inherited;
    beam.motion.lifetime = volley.lifetime.x + (volley.lifetime.y - volley.lifetime.x) * random(key, 5);
}
