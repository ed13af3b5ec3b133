#version 450
// An endless plane with a grid on it, or a sea, traced for each pixel.
#include "scenery.glsl"
#include "air.glsl"
#include "lighting.glsl"

layout(constant_id = 5) const bool HAS_WAVES = false;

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

// Waves that are too fine for a pixel are left out. They blur the sun's glitter instead.
vec3 sea(vec2 place, float footprint, vec3 offset, vec3 direction, vec3 water) {
    vec2 slope = vec2(0);
    float blur = 0.004;
    mat2 turn = mat2(1);
    for (int nth = 0; nth < 4; nth++, turn = FINER * turn) {
        float shown = clamp(1.5 - 2.0 * footprint * length(turn[0]), 0.0, 1.0);
        slope += noise(turn * place + scenery.swell * vec2(nth - 1, 2)).xy * turn * (shown / length(turn[0]));
        blur += 0.02 * scenery.waves * (1.0 - shown);
    }
    vec3 normal = normalize(vec3(-0.3 * scenery.waves * slope, direction.y < 0.0 ? 1 : -1).xzy), mirrored = reflect(direction, normal);
    mirrored = normalize(vec3(mirrored.x, abs(mirrored.y) + 3.0 * blur, mirrored.z));

    // Schlick's approximation of how much a surface mirrors.
    float mirroring = 0.02 + 0.6 * pow(clamp(1.0 + dot(normal, direction), 1e-6, 1.0), 5.0);
    float glitter = 1.0 / (1.0 + (1.0 - dot(mirrored, scenery.to_sun)) / blur);
    vec3 sky = clear_sky(mirrored) + scenery.sunlight * 8.0 * glitter * glitter * glitter;
    return mix(water * (1.0 + dot(slope, scenery.to_sun.xz) * -0.35 * scenery.waves), sky, mirroring) + beam_light(offset, normal, direction, vec3(0.002), 0.15);
}

void main() {
    vec3 start = camera.eye + start_of(ray), slope = slope_of(ray);
    float rise = scenery.height - start.y;
    float depth = max(abs(rise) / max(abs(slope.y), 1e-6), NEAR);
    vec2 place = (start.xz + slope.xz * depth) / scenery.spacing + scenery.grid_phase;
    vec2 footprint = fwidth(place);
    float line = grid(place, footprint);
    vec3 ground = scenery.ground + scenery.lines * line;
    if (ORTHOGRAPHIC && rise * slope.y <= 0.0) discard;

    // Like any gloss, it mirrors more of the horizon at a grazing angle.
    float grazing = 1.0 / (1.0 + 14.0 * abs(slope.y) * inversesqrt(dot(slope, slope)));
    vec3 offset = start_of(ray) + slope * depth, normal = vec3(0, -sign(slope.y), 0);
    vec3 lit = HAS_WAVES ? sea(place, sqrt(footprint.x * footprint.y) + 0.15 * length(footprint), offset, normalize(slope), ground)
                         : mix(ground, 0.4 * scenery.horizon, grazing * grazing) + beam_light(offset, normal, normalize(slope), vec3(0.012 + 0.25 * line), 0.2);
    color = vec4(fogged(lit, depth), 1);
    gl_FragDepth = stored_depth(depth);
}
