#version 450
// Integrates the glow from the eye to the first opaque surface. The quad's own depth says nothing
// about the beam's, so there is no depth test. lib/exact.glsl has the integral.
#include "added.glsl"
#include "../lib/exact.glsl"
#include "texture.glsl"

layout(location = 0) in vec3 ray;
layout(location = 1) flat in vec4 color;
layout(location = 2) flat in vec3 D_and_coat;

// A texture lies on the quad, with the ellipsoid's outline as the circle inside it. From within, all is its middle.
vec2 on_quad(float D) { return is_orthographic() ? ray.xy : ray.xy / max(ray.z, 1e-9) * sqrt(max(D * D - 1.0, 0.0)); }

// A texture has the ellipsoid's whole thickness out to its corners, so that a solid cuts all of it alike.
float share_of_slab(float D, float solid) {
    Chord chord = is_orthographic() ? exact_parallel_chord(ray, D) : exact_chord(ray, D);
    vec2 s = clamp(chord.eye + vec2(view.near, solid) * chord.slope * (is_orthographic() ? 1.0 : gl_FragCoord.w), -1.0, 1.0);
    return chord_glow(1.0, s.x, max(s.x, s.y));
}

void main() {
    float D = D_and_coat.x;
    Coat coat = Coat(D_and_coat.y, uint(D_and_coat.z));
    vec2 on_disc = is_orthographic() ? ray.xy : D * normalize(ray).xy, place = on_quad(D), across = dFdx(place), down = dFdy(place);
    Glow glow = glow_of(color, coat.opacity, dFdx(on_disc), dFdy(on_disc));
    vec4 sum = vec4(0);
    float shares = 0.0;
    for (int nth = 0; nth < TAKEN; nth++) {
        float solid = scene_depth(ivec2(gl_FragCoord.xy), nth);
        ExactLight seen = exact_light(ray, D, 1.0 / gl_FragCoord.w, view.near, solid, is_orthographic());
        float share = seen.glow / max(seen.whole, 1e-20);
        sum += light_of(glow, seen.whole, share) * fog_at(seen.depth);
        shares += share_of_slab(D, solid) * fog_at(seen.depth);
    }
    if (has_texture(coat)) sum = textured_light(color, coat, place, across, down, shares);
    add_light(as_drawn(sum) / float(TAKEN));
}
