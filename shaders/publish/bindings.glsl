// Publishing copies what one frame draws out of the simulation, into that frame's own buffers.
// Binding 3 is the source and binding 5 the destination; each shader declares its own.
#include "../common/view.glsl"

struct Look {
    uvec2 color;
    float width;
    float rest_length;
    float stretch;
    uint technique;
};

struct EffectLook {
    vec3 trail_color;
    float trail_width;
    float trail_steps;
    vec3 impact_color;
    float impact_seconds;
    float flash;
    uint sparks;
    float spark_speed;
};

layout(push_constant) uniform Moment {
    float dt;
    uint steps_done;
    float lag;
    uint emitters;
    float splat_pixels;
    uint impacts;
    uint impact_threads;
} moment;

layout(binding = 1) uniform Looks { Look looks[MAX_EMITTERS]; };
layout(binding = 2) uniform EffectLooks { EffectLook effect_looks[MAX_EMITTERS]; };
layout(binding = 4) readonly buffer Bookkeeping { Ledger ledger; };
layout(binding = 6) buffer DrawBuffer { Draws draws; };

// The frame's time, in steps since the start of step `number`.
float steps_since(uint number) { return float(moment.steps_done - number) - moment.lag; }

uvec2 pack_halves(vec4 v) { return uvec2(packHalf2x16(v.xy), packHalf2x16(v.zw)); }
