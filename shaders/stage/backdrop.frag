#version 450
// The sky and the ground, traced for each pixel.
#include "stage.glsl"
#include "../lib/random.glsl"

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

// At most one star in each cell of a grid that the unit sphere cuts through.
float starlight(vec3 direction) {
    const float CELLS = 70.0;
    vec3 cell = floor(direction * CELLS);
    uvec3 id = uvec3(cell + CELLS);
    uint key = hash(id.x | id.y << 8 | id.z << 16);
    vec4 chance = unpackUnorm4x8(key);
    vec3 across = cross(direction, cell + 0.25 + 0.5 * chance.xyz) / (CELLS * max(1.2 * view.pixel, 0.0012));
    float rank = max(8.0 * chance.w - 7.0, 0.0);
    return max(1.0 - dot(across, across), 0.0) * rank * rank * rank;
}

// A ridge's height: folded waves with a whole number of peaks round the horizon.
float ridge(float turn, float shift) {
    vec4 waves = abs(2.0 * fract(turn * vec4(7, 18, 47, 131) + shift * vec4(1, 2.3, 4.1, 7.7)) - 1.0);
    return dot(waves, vec4(0.5, 0.32, 0.13, 0.05));
}

vec3 sky(vec3 direction) {
    float up = max(direction.y, 0.0);
    float haze = 1.0 / (1.0 + 9.0 * up);
    vec3 color = mix(scenery.zenith, scenery.horizon, haze * haze * haze);
    color += scenery.stars * starlight(direction) * (1.0 - haze);

    // Not an angle, but it too goes once round the horizon, and needs no atan.
    float side = direction.x / max(abs(direction.x) + abs(direction.z), 1e-6);
    float turn = direction.z < 0.0 ? side / 4.0 : 0.5 - side / 4.0;
    vec2 peaks = scenery.mountains * vec2(ridge(turn, 0.37), 0.6 * ridge(2.0 * turn, 0.81));
    vec2 covered = clamp((peaks - up) / view.pixel, 0.0, 1.0);
    float mist = 1.0 - min(up / max(scenery.mountains, 1e-6), 1.0);
    color = mix(color, mix(scenery.zenith, scenery.horizon, 0.15 + 0.45 * mist * mist), covered.x);
    return mix(color, mix(scenery.zenith, scenery.horizon, 0.05 + 0.3 * mist * mist * mist), covered.y);
}

// Lines filtered by the pixel's footprint, so that they melt into their average instead of crawling.
float grid(vec2 place, vec2 footprint) {
    const float WIDTH = 0.012;
    vec2 blur = max(footprint, WIDTH);
    vec2 line = max(1.0 - abs(fract(place + 0.5) - 0.5) / blur, 0.0) * WIDTH / blur;
    line = mix(line, vec2(WIDTH), clamp(2.0 * footprint - 0.5, 0.0, 1.0));
    return line.x + line.y - line.x * line.y;
}

void main() {
    vec3 ray = ray_through(2.0 * uv - 1.0);
    color = vec4(SKY ? sky(normalize(ray)) : vec3(0), 1);
    gl_FragDepth = 0.0;
    if (!GROUND) return;

    float drop = scenery.height - view.eye.y;
    float depth = abs(drop) / max(abs(ray.y), 1e-6);
    vec2 place = (view.eye.xz + ray.xz * depth) / scenery.spacing;
    vec3 ground = scenery.ground + scenery.lines * grid(place, fwidth(place));

    // Like any gloss, it mirrors more of the horizon at a grazing angle.
    float grazing = 1.0 / (1.0 + 14.0 * abs(ray.y) * inversesqrt(dot(ray, ray)));
    if (drop * ray.y > 0.0) {
        color.rgb = fogged(mix(ground, 0.4 * scenery.horizon, grazing * grazing), depth);
        gl_FragDepth = min(view.near / depth, 1.0);
    }
}
