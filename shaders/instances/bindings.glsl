// Publishing copies what one frame draws out of the simulation, into that frame's own buffers.
// Binding 3 is the source and binding 5 the destination; each shader declares its own.
#include "../common/view.glsl"

struct Appearance {
    uvec2 color;
    float width;
    float rest_length;
    float stretch;
    uint technique;
};

struct EffectAppearance {
    vec3 trail_color;
    float trail_width;
    float trail_steps;
    vec3 impact_color;
    float impact_seconds;
    float flash;
    uint sparks;
    float spark_speed;
};

layout(push_constant) uniform FrameParams {
    float dt;
    uint steps_done;
    float lag;
    uint emitters;
    float splat_pixels;
    uint impacts;
    uint impact_threads;
} frame;

layout(binding = 1) uniform Appearances { Appearance appearances[MAX_EMITTERS]; };
layout(binding = 2) uniform EffectAppearances { EffectAppearance effect_appearances[MAX_EMITTERS]; };
layout(binding = 4) readonly buffer Bookkeeping { Counters counters; };
layout(binding = 6) buffer DrawBuffer { Draws draws; };

// The frame's time, in steps since the start of step `number`.
float steps_since(uint number) { return float(frame.steps_done - number) - frame.lag; }

uvec2 pack_halves(vec4 v) { return uvec2(packHalf2x16(v.xy), packHalf2x16(v.zw)); }
