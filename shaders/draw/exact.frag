#version 450
// Integrates the glow from the eye to the first opaque surface. The quad's own depth says nothing
// about the beam's, so there is no depth test.
#include "material.glsl"

layout(location = 0) in vec4 ray_and_D;
layout(location = 1) flat in vec4 light;
layout(location = 0) out vec4 added;

void main() {
    // The ray ends on the quad, whose depth is 1 / gl_FragCoord.w.
    float end = scene_depth(ivec2(gl_FragCoord.xy)) * gl_FragCoord.w;
    float middle;
    float glow = exact_glow(ray_and_D.xyz, ray_and_D.w, end, middle);
    added = vec4(with_core(light, glow) * fog_at(max(middle, 0.0) / gl_FragCoord.w), 0);
}
