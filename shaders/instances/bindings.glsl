// These passes copy what one frame draws out of the simulation, into that frame's own buffers.
#include "../common/view.glsl"
#include "../common/draws.glsl"
#include "../common/beam.glsl"
#include "../common/coat.glsl"
#include "../common/extras.glsl"
#include "../common/impact.glsl"
#include "../common/trail.glsl"
#include "tables.glsl"

// begin shared with Rust
const uint MAX_LIGHTS = 8;
const uint LIGHT_SCORES = 9;  // theirs, and that of the best one that is left out
const uint LIGHT_CANDIDATES = 16;

// A light's worth, and that times its luck, as the bits of floats. Those sort as the floats do, since none is negative.
struct Merit {
    uint worth;
    uint score;
};

// Hosts read these too, so they never change; `Instances` documents them.
struct Light {
    vec4 position_radius;
    vec4 intensity;
};

struct Lights {
    uint count;
    uvec3 padding;
    Light lights[MAX_LIGHTS];
    uint best_scores[LIGHT_SCORES]; // in falling order
    uint best_worths[MAX_LIGHTS];   // likewise, without luck
    uint found;
    uvec2 more_padding;
    Light candidates[LIGHT_CANDIDATES]; // those that have one of the best scores or worths, each with its score in `intensity.a`
};
// end shared with Rust

// `view` is the first of the frame's views.
layout(binding = 1, scalar) uniform Frame { FrameParams frame; };
layout(binding = 2) readonly buffer Looks { WeaponAppearance looks[]; };

layout(binding = 3) readonly buffer CounterBuffer { Counters counters; };
layout(binding = 4) readonly buffer Motions { BeamMotion motions[]; };
layout(binding = 5) readonly buffer Links { BeamLinks links[]; };
layout(binding = 6) readonly buffer Records { BeamRecord records[]; };
layout(binding = 7) readonly buffer Impacts { ImpactState impacts[]; };
layout(binding = 8) readonly buffer Trails { TrailHistory trails[]; };

layout(binding = 9) buffer DrawBuffer { Draws draws; };
layout(binding = 10) writeonly buffer Instances { Instance instances[]; };
layout(binding = 11) writeonly buffer Segments { Segment segments[]; };
// A range of `frame.impacts` sinking beams for each list, and then the flashes and sparks.
layout(binding = 12) writeonly buffer Sparks { Instance sparks[]; };
layout(binding = 13) buffer LightBuffer { Lights lights; };
layout(binding = 14) buffer SpanNeeds { vec2 span_needs[]; }; // for each span of each trail, what `segments_needed` gives
layout(binding = 15) buffer BestMerits { Merit best_merits[]; }; // for each group of write_instances.comp
layout(binding = 16) readonly buffer Extras { BeamExtras extras[]; };
layout(binding = 17) writeonly buffer Coats { uint coats[]; }; // the instances', and from `frame.capacity` on the sparks'
layout(binding = 18) writeonly buffer SegmentCoats { SegmentCoat segment_coats[]; };

// A weapon's effects, with the tint and the scale of one volley.
EffectParams effects_of(uint weapon, uvec2 tint_and_scale) {
    EffectParams look = looks[weapon].effects;
    vec4 factors = unpack_halves(tint_and_scale);
    look.trail_color *= factors.rgb, look.impact_color *= factors.rgb, look.puff_color *= factors.rgb;
    look.trail_width *= factors.a, look.widest_trail *= factors.a, look.flash *= factors.a, look.spark_speed *= factors.a, look.puff_size *= factors.a;
    return look;
}

EffectParams effects_of(ImpactState impact) { return effects_of(impact.weapon, impact.tint_and_scale); }
EffectParams effects_of_trail(uint trail) { return effects_of(trails[trail].weapon, trails[trail].tint_and_scale); }

// The frame's time, in steps since the start of step `number`.
float steps_since(uint number) { return float(frame.steps_done - number) - frame.lag; }

float age_of(ImpactState impact) { return (steps_since(impact.step) - impact.fraction) * frame.dt; }

float brightest(vec3 color) { return max(color.r, max(color.g, color.b)); }

// A colour's curve fades matter away as a whole. Above 1 it only brightens, so fire can cool into smoke.
float fade_of(vec3 factor) { return min(brightest(factor), 1.0); }

// A colour that is too bright for half floats is dimmed, which keeps its hue.
vec4 within_halves(vec4 color) { return color * (65504.0 / max(max(brightest(color.rgb), color.a), 65504.0)); }

uvec2 pack_end(vec3 color, float width) { return pack_halves(vec4(within_halves(vec4(color, 0)).rgb, min(width, 65504.0))); }

// A size is kept within what a half float holds at full precision.
vec2 stored_size(vec2 size) { return clamp(size, 6.2e-5, 65504.0); }

// Drawing needs only the velocity's direction. Scaling its largest component to 1 makes the most
// of 16 bits.
Instance pack_instance(vec3 position, vec3 velocity, vec2 size, uvec2 color, float spent) {
    float largest = max(abs(velocity.x), max(abs(velocity.y), abs(velocity.z)));
    vec4 heading = vec4(largest > 1e-9 ? velocity / largest : vec3(0), spent);
    uint halves = packHalf2x16(stored_size(size));
    return Instance(position, halves, uvec2(packSnorm2x16(heading.xy), packSnorm2x16(heading.zw)), color);
}
