// The light that one segment of a trail adds to a pixel; lib/brush.glsl paints it.
#include "../common/sizes.glsl"
#include "../lib/brush.glsl"

layout(constant_id = 6) const bool CORED = true; // whether any trail has a core

// begin shared with Rust
const float HARD_EDGE = 1e9; // a softness so steep that it is a depth test
// end shared with Rust

struct TrailLight {
    vec3 color;
    float glow;  // the share of the colour of its ends that is in that
    float t;     // where on the segment it is, from 0 at the older end to 1 at the newer
    float depth;
};

// trail_quad.glsl says what the arguments hold.
TrailLight trail_light(vec4 ends, vec4 older_light, vec4 newer_light, vec4 brush) {
    BrushStroke stroke = brush_stroke(ends.xy, ends.zw, brush.x);
    vec4 light = mix(older_light, newer_light, stroke.t);

    // A thin trail is drawn wider, and dimmer to match. The dab that it makes end-on has grown both ways, so it is dimmed twice.
    vec2 drawn = max(brush.zw, LEAST_RADIUS);
    float radius = mix(drawn.x, drawn.y, stroke.t), dimming = mix(brush.z, brush.w, stroke.t) / radius;
    stroke.share *= dimming;
    light.rgb *= dimming;

    float glow = brush_glow(stroke);
    vec3 color = light.rgb * glow;
    if (CORED && brush.y > 0.0) color += brush.y * brush_core(stroke, light.rgb, radius);
    return TrailLight(color, glow * dimming, stroke.t, light.a);
}
