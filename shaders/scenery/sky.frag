#version 450
// A gradient, stars and two ridges of mountains.
#include "scenery.glsl"
#include "../lib/random.glsl"

layout(location = 0) in vec3 ray;
layout(location = 0) out vec4 color;

// At most one star in each cell of a grid that the unit sphere cuts through. As in a real sky, each is a
// point, most are faint, and they run from orange to blue.
vec3 starlight(vec3 direction) {
    const float CELLS = 90.0;
    vec3 cell = floor(direction * CELLS);
    uvec3 id = uvec3(cell + CELLS);
    uint key = hash(id.x | id.y << 8 | id.z << 16);
    vec4 chance = unpackUnorm4x8(key);

    // It is a pixel or two wide at any size. In a small picture it is dimmed to match.
    float radius = max(1.1 * camera.pixel, 0.0004), dimming = min(0.0014 / radius, 1.0);
    vec3 across = cross(direction, cell + 0.25 + 0.5 * chance.xyz) / (CELLS * radius);
    float spot = max(1.0 - dot(across, across), 0.0);
    float brightness = max(0.012 / (1.008 - chance.w) - 0.07, 0.0);
    vec3 tint = mix(vec3(1, 0.7, 0.45), vec3(0.55, 0.75, 1), fract(7.0 * chance.x + 0.3 * chance.y));
    return tint * spot * spot * brightness * dimming;
}

// A ridge's height: folded waves with a whole number of peaks round the horizon.
float ridge(float turn, float shift) {
    vec4 waves = abs(2.0 * fract(turn * vec4(7, 18, 47, 131) + shift * vec4(1, 2.3, 4.1, 7.7)) - 1.0);
    return dot(waves, vec4(0.5, 0.32, 0.13, 0.05));
}

void main() {
    vec3 direction = normalize(slope_of(ray));
    float up = max(direction.y, 0.0);
    float haze = 1.0 / (1.0 + 9.0 * up);
    vec3 sky = mix(scenery.zenith, scenery.horizon, haze * haze * haze);

    // Parallel rays all see one point of the sky, which must not be a star or a peak.
    color = vec4(sky, 1);
    if (ORTHOGRAPHIC) return;
    sky += scenery.stars * starlight(direction) * (1.0 - haze);

    // Not an angle, but it too goes once round the horizon, and needs no atan.
    float side = direction.x / max(abs(direction.x) + abs(direction.z), 1e-6);
    float turn = direction.z < 0.0 ? side / 4.0 : 0.5 - side / 4.0;
    vec2 peaks = scenery.mountains * vec2(ridge(turn, 0.37), 0.6 * ridge(2.0 * turn, 0.81));
    vec2 covered = clamp((peaks - up) / camera.pixel, 0.0, 1.0);
    float mist = 1.0 - min(up / max(scenery.mountains, 1e-6), 1.0);
    sky = mix(sky, mix(scenery.zenith, scenery.horizon, 0.15 + 0.45 * mist * mist), covered.x);
    color = vec4(mix(sky, mix(scenery.zenith, scenery.horizon, 0.05 + 0.3 * mist * mist * mist), covered.y), 1);
}
