#version 450
// Doubles the picture with a tent filter. Alpha blending mixes it into the sharper level, so the
// levels share the light and none is added.

layout(push_constant) uniform Upsample { float radius; };
layout(binding = 0) uniform sampler2D source;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    vec2 d = 0.5 / vec2(textureSize(source, 0));
    vec3 sum = textureLod(source, uv + d, 0).rgb + textureLod(source, uv - d, 0).rgb
             + textureLod(source, uv + vec2(d.x, -d.y), 0).rgb + textureLod(source, uv - vec2(d.x, -d.y), 0).rgb;
    color = vec4(sum / 4.0, radius);
}
