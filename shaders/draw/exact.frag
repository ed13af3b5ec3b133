#version 450
// Integrates the glow from the eye to the first opaque surface. The quad's own depth says nothing
// about the beam's, so there is no depth test.
#include "material.glsl"

layout(location = 0) in vec3 ray;
layout(location = 1) flat in vec4 light;
layout(location = 2) flat in float D;
layout(location = 0) out vec4 added;

void main() {
    // The ray ends on the quad, whose depth is 1 / gl_FragCoord.w.
    Chord chord = exact_chord(ray, D);
    float s_per_metre = chord.slope * gl_FragCoord.w;
    float s0 = clamp(chord.eye, -chord.h, chord.h);
    float s1 = SOLIDS ? clamp(chord.eye + scene_depth(ivec2(gl_FragCoord.xy)) * s_per_metre, s0, chord.h) : chord.h;

    float glow = chord_glow(chord.h, s0, s1);
    float middle = max((s0 + s1) / 2.0 - chord.eye, 0.0) / s_per_metre;
    added = vec4(with_core(light, glow) * fog_at(middle), 0);
}
