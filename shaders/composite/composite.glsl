// Puts one view's light image into the host's picture. However many beams made it, that is one blend and one rounding.
#extension GL_EXT_multiview : require

// begin shared with Rust
struct Composite {
    uvec2 corner;     // the host's pixel at which the light image starts
    uint first_layer; // of the light image. With multiview, each further eye has the next.
    uint to_matter;   // how many layers further on the same eye's matter lies
    uint sample_mask; // a bit for each sample of the host's that this matter is for
    float exposure;
    float brightest;  // the most that a channel may add
    float light_as_alpha; // 1 if light counts as alpha too, or else 0
};
// end shared with Rust

layout(push_constant) uniform Push { Composite composite; };
layout(binding = 0) uniform sampler2DArray light_image;
layout(location = 0) out vec4 premultiplied;

// A channel of half floats that has overflowed is infinite. It counts as the most that they hold.
vec4 light_in(uint layer) {
    vec4 light = texelFetch(light_image, ivec3(uvec2(gl_FragCoord.xy) - composite.corner, composite.first_layer + layer), 0);
    return mix(light, vec4(65504), greaterThan(light, vec4(3e38)));
}

// `hidden` is the share of the host's picture that goes.
void blend(vec3 light, float hidden) {
    light *= composite.exposure;
    float peak = max(light.r, max(light.g, light.b));
    if (peak + hidden == 0.0) discard;

    // Dimming all channels together keeps the hue.
    float alpha = max(hidden, min(min(peak, composite.brightest), composite.light_as_alpha));
    premultiplied = vec4(peak > composite.brightest ? light * (composite.brightest / peak) : light, alpha);
}
