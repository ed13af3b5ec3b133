#version 450
// Halves the picture. Four bilinear taps make the filter (1 3 3 1)^2, whose weights sum to one.

layout(binding = 0) uniform sampler2D source;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    vec2 d = 0.75 / vec2(textureSize(source, 0));
    vec3 sum = textureLod(source, uv + d, 0).rgb + textureLod(source, uv - d, 0).rgb
             + textureLod(source, uv + vec2(d.x, -d.y), 0).rgb + textureLod(source, uv - vec2(d.x, -d.y), 0).rgb;
    // A half float that overflowed must not spread as infinity.
    color = vec4(min(sum / 4.0, 65504.0), 1);
}
