// A beam as the frame shows it.
#include "curves.glsl"
#include "../lib/random.glsl"

layout(constant_id = 0) const bool CHANGING = true; // whether any beam has a curve over its life, is anchored at its tip, inherits, or has extras or a coat

struct Shown {
    bool exists;
    uint weapon;
    vec3 position; // of its centre
    vec3 velocity;
    vec2 size;
    uvec2 color;
    float spent;
    Coat coat;
};

// Half floats are coarse below 0.00006. So that a crowd of fainter beams adds up to the right light,
// the right share of them is rounded up.
uvec2 color_of(AppearanceParams look, uint key) {
    uvec4 up = uvec4(greaterThan(unpackUnorm4x8(look.remainder), vec4(random(key, 0))));
    return look.color + (up.xz | up.yw << 16);
}

// The core stays the same multiple of the brightest channel.
uvec2 tinted(uvec2 halves, vec3 tint) {
    vec4 color = unpack_halves(halves);
    vec3 rgb = color.rgb * tint;
    return pack_halves(within_halves(vec4(rgb, color.a * (brightest(rgb) / max(brightest(color.rgb), 1e-9)))));
}

// `age` is in seconds. A beam that is anchored at its tip has run `sunk` metres into what it hit.
Shown dress(uint weapon, uint key, vec4 tint_and_scale, vec3 position, vec3 velocity, float age, float spent, float sunk) {
    AppearanceParams look = looks[weapon].appearance;
    uvec2 color = color_of(look, key);
    Coat coat = Coat(look.opacity, look.layer);
    float width = 1.0, speed = length(velocity);
    if (CHANGING) {
        vec3 tint = vec3(1);
        color_at(weapon, OVER_LIFE, spent, tint);
        width_at(weapon, OVER_LIFE, spent, width);
        coat.opacity *= fade_of(tint);
        tint *= tint_and_scale.rgb;
        if (tint != vec3(1)) color = tinted(color, tint);
    }
    width *= look.width;
    bool moves = speed > 1e-9;
    vec2 size = vec2(width, moves ? max(look.rest_length + look.stretch * speed, width) : width) * tint_and_scale.a;

    // It is no longer than the way that it has come, nor than what has yet to run in.
    if (CHANGING && look.is_tip != 0 && moves) {
        size = min(size, min(size.y - sunk, speed * age));
        position -= velocity * (size.y / (2.0 * speed));
    }
    return Shown(!CHANGING || size.x > 0.0, weapon, position, velocity, size, color, spent, coat);
}

// A frame between two steps sees each beam a little back along its path, or not yet born. One that has
// ended is stored as it was then, and is seen only before that.
Shown show(uint slot) {
    BeamMotion motion = motions[slot];
    bool has_ended = slot >= counters.beams;
    float back = frame.lag - (has_ended ? 1.0 - records[slot].last_fraction : 0.0), steps = motion.age_in_steps - back;
    vec3 position = motion.position - motion.velocity * back * frame.dt;
    float age = steps * frame.dt;
    uint weapon = links[slot].weapon, key = looks[weapon].appearance.remainder != 0 ? records[slot].id + hash(weapon) : 0;

    vec4 tint_and_scale = vec4(1);
    if (CHANGING && looks[weapon].appearance.has_extras != 0) {
        BeamExtras extra = extras[slot];
        tint_and_scale = unpack_halves(extra.tint_and_scale);
        // Straight back from a bounce lies behind the wall.
        position += (motion.velocity - extra.approach) * max(extra.bounce_age - steps, 0.0) * frame.dt;
        if (steps < extra.bounce_age) motion.velocity = extra.approach;
    }

    // It lies along its flight as its gun sees that.
    vec3 velocity = motion.velocity - (CHANGING ? records[slot].inherited : vec3(0));
    Shown beam = dress(weapon, key, tint_and_scale, position, velocity, age, age / motion.lifetime, 0.0);
    beam.exists = beam.exists && steps >= -1e-6 && (back > 0.0 || !has_ended);
    return beam;
}

Instance instance_of(Shown beam) { return pack_instance(beam.position, beam.velocity, beam.size, beam.color, beam.spent); }
