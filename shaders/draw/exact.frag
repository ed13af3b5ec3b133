#version 450
// Integrates the glow from the eye to the first opaque surface. The quad's own depth says nothing
// about the beam's, so there is no depth test.
#include "material.glsl"

// In an orthographic view there is no eye to measure from. `ray` is then a place on the unit disc
// and the quad's depth there, and D is how far one metre of depth goes in scaled space.
layout(location = 0) in vec3 ray;
layout(location = 1) flat in vec4 light;
layout(location = 2) flat in float D;
layout(location = 0) out vec4 added;

Chord parallel_chord() { return Chord(sqrt(max(1.0 - dot(ray.xy, ray.xy), 0.0)), -ray.z * D, D); }

void main() {
    // The ray ends on the quad, whose depth in perspective is 1 / gl_FragCoord.w.
    Chord chord = ORTHOGRAPHIC ? parallel_chord() : exact_chord(ray, D);
    float s_per_metre = chord.slope * gl_FragCoord.w;
    float s0 = clamp(chord.eye + view.near * s_per_metre, -chord.h, chord.h);

    vec3 sum = vec3(0);
    for (int nth = 0; nth < SAMPLES; nth++) {
        float solid = chord.eye + scene_depth(ivec2(gl_FragCoord.xy), nth) * s_per_metre;
        float s1 = SOLIDS ? clamp(solid, s0, chord.h) : chord.h;
        float glow = chord_glow(chord.h, s0, s1);
        float middle = ((s0 + s1) / 2.0 - chord.eye) / s_per_metre;
        sum += with_core(light, glow) * fog_at(middle);
    }
    vec2 on_disc = ORTHOGRAPHIC ? ray.xy : D * normalize(ray).xy;
    float focus = focusing(chord.h * chord.h * chord.h, pixel_in_radii(dFdx(on_disc), dFdy(on_disc)));
    added = vec4(sum * focus / float(SAMPLES), 0);
}
