#version 450
#extension GL_EXT_multiview : require
// Adds one view's light to the host's picture. However many beams made it, that is one blend and one rounding.

// begin shared with Rust
struct Composite {
    uvec2 corner;     // the host's pixel at which the light image starts
    uint first_layer; // of the light image. With multiview, each further eye has the next.
    float exposure;
    float brightest;  // the most that a channel may add
};
// end shared with Rust

layout(push_constant) uniform Push { Composite composite; };
layout(binding = 0) uniform sampler2DArray light_image;
layout(location = 0) out vec4 added;

void main() {
    ivec3 place = ivec3(uvec2(gl_FragCoord.xy) - composite.corner, composite.first_layer + gl_ViewIndex);
    // A channel of half floats that has overflowed is infinite. It counts as the most that they hold.
    vec3 light = texelFetch(light_image, place, 0).rgb;
    light = mix(light, vec3(65504), greaterThan(light, vec3(3e38))) * composite.exposure;
    float peak = max(light.r, max(light.g, light.b));
    if (peak == 0.0) discard;

    // Dimming all channels together keeps the hue.
    added = vec4(peak > composite.brightest ? light * (composite.brightest / peak) : light, 0);
}
