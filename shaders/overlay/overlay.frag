#version 450
// egui's colours and its atlas of glyphs are sRGB with premultiplied alpha, and are multiplied as they are.
#include "../post/srgb.glsl"

layout(constant_id = 0) const bool TARGET_ENCODES = false; // as in tone_map.frag

layout(binding = 0) uniform sampler2D atlas;
layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 ink;
layout(location = 0) out vec4 color;

void main() {
    color = ink * texture(atlas, uv);
    if (TARGET_ENCODES) color.rgb = decode_srgb(color.rgb);
}
