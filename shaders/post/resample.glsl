// What the bloom's passes share. Each reads one level, or the picture, and writes another.

// begin shared with Rust
struct Resample {
    vec2 cell;   // the unit of the filter's width, as a share of the picture's width and height
    float share; // how much of the target the result replaces
};
// end shared with Rust

layout(push_constant) uniform Push { Resample resample; };

layout(binding = 0) uniform sampler2D source;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

vec3 tap(vec2 place) { return textureLod(source, place, 0).rgb; }
