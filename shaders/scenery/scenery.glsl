// What the backdrop and the targets share. src/app/scenery.rs documents the fields.
#include "../common/view.glsl"

layout(push_constant) uniform SceneryParams {
    vec3 zenith;
    float stars;
    vec3 horizon;
    float mountains;
    vec3 ground;
    float height;
    vec3 lines;
    float spacing;
} scenery;

// Fog turns solids to the colour of the horizon, where it turns beams to black.
vec3 fogged(vec3 color, float depth) { return mix(scenery.horizon, color, fog_transmission(depth)); }
