#version 450
// Integrates the glow from the eye to the first opaque surface. The quad's own depth says nothing
// about the beam's, so there is no depth test. lib/exact.glsl has the integral.
#include "added.glsl"
#include "../lib/exact.glsl"
#include "material.glsl"

layout(location = 0) in vec3 ray;
layout(location = 1) flat in vec4 color;
layout(location = 2) flat in float D;

void main() {
    vec2 on_disc = is_orthographic() ? ray.xy : D * normalize(ray).xy;
    Glow glow = glow_of(color, dFdx(on_disc), dFdy(on_disc));
    vec3 sum = vec3(0);
    for (int nth = 0; nth < SAMPLES; nth++) {
        float solid = scene_depth(ivec2(gl_FragCoord.xy), nth);
        ExactLight seen = exact_light(ray, D, 1.0 / gl_FragCoord.w, view.near, solid, is_orthographic());
        float share = seen.glow / max(seen.whole, 1e-20);
        sum += light_of(glow, seen.whole, share) * fog_at(seen.depth);
    }
    add_light(sum / float(SAMPLES));
}
