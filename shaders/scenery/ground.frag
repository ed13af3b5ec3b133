#version 450
// An endless plane with a grid on it, traced for each pixel.
#include "scenery.glsl"
#include "lighting.glsl"

layout(location = 0) in vec3 ray;
layout(location = 0) out vec4 color;

// Lines filtered by the pixel's footprint, so that they melt into their average instead of crawling.
float grid(vec2 place, vec2 footprint) {
    const float WIDTH = 0.012;
    vec2 blur = max(footprint, WIDTH);
    vec2 line = max(1.0 - abs(fract(place + 0.5) - 0.5) / blur, 0.0) * WIDTH / blur;
    line = mix(line, vec2(WIDTH), clamp(2.0 * footprint - 0.5, 0.0, 1.0));
    return line.x + line.y - line.x * line.y;
}

void main() {
    vec3 start = camera.eye + start_of(ray), slope = slope_of(ray);
    float rise = scenery.height - start.y;
    float depth = max(abs(rise) / max(abs(slope.y), 1e-6), NEAR);
    vec2 place = (start.xz + slope.xz * depth) / scenery.spacing + scenery.grid_phase;
    float line = grid(place, fwidth(place));
    vec3 ground = scenery.ground + scenery.lines * line;
    if (ORTHOGRAPHIC && rise * slope.y <= 0.0) discard;

    // Like any gloss, it mirrors more of the horizon at a grazing angle.
    float grazing = 1.0 / (1.0 + 14.0 * abs(slope.y) * inversesqrt(dot(slope, slope)));
    vec3 offset = start_of(ray) + slope * depth, normal = vec3(0, -sign(slope.y), 0);
    vec3 lit = beam_light(offset, normal, normalize(slope), vec3(0.012 + 0.25 * line), 0.2);
    color = vec4(fogged(mix(ground, 0.4 * scenery.horizon, grazing * grazing) + lit, depth), 1);
    gl_FragDepth = stored_depth(depth);
}
