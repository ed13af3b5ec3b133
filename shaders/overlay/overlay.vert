#version 450
// One of egui's vertices.

// begin shared with Rust
struct Sheet {
    vec2 size; // of the picture, in egui's points
};
// end shared with Rust

layout(push_constant) uniform Push { Sheet sheet; };

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 place_in_atlas;
layout(location = 2) in vec4 color;

layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 ink;

void main() {
    uv = place_in_atlas;
    ink = color;
    gl_Position = vec4(2.0 * position / sheet.size - 1.0, 0, 1);
}
