#version 450
// One segment's part of a trail; lib/brush.glsl paints it.
#include "added.glsl"
#include "../lib/brush.glsl"
#include "material.glsl"
#include "trail.glsl"

layout(location = 0) in vec4 ends;
layout(location = 1) flat in vec4 older_light;
layout(location = 2) flat in vec4 newer_light;
layout(location = 3) flat in vec4 brush;

void main() {
    BrushStroke stroke = brush_stroke(ends.xy, ends.zw, brush.x);
    vec4 light = mix(older_light, newer_light, stroke.t);

    // A thin trail is drawn wider, and dimmer to match. The dab that it makes end-on has grown both ways, so it is dimmed twice.
    vec2 drawn = max(brush.zw, LEAST_RADIUS);
    float radius = mix(drawn.x, drawn.y, stroke.t), dimming = mix(brush.z, brush.w, stroke.t) / radius;
    stroke.share *= dimming;
    light.rgb *= dimming;

    vec3 color = light.rgb * brush_glow(stroke);
    if (brush.y > 0.0) color += brush.y * brush_core(stroke, light.rgb, radius);
    add_light(color * unhidden(ivec2(gl_FragCoord.xy), light.a, HARD_EDGE) * fog_at(light.a));
}
