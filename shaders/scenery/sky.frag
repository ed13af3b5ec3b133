#version 450
// A gradient, stars, the sun, clouds and two ridges of mountains.
#include "scenery.glsl"
#include "air.glsl"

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

vec3 sun_disc(vec3 direction) {
    return 14.0 * scenery.sunlight * clamp((0.022 - distance(direction, scenery.to_sun)) / camera.pixel, 0.0, 1.0);
}

// One layer, which curves down to the horizon. A cloud is lit where it thins toward the sun.
vec3 behind_clouds(vec3 sky, vec3 direction) {
    vec2 place = 1.7 * direction.xz / (max(direction.y, 0.0) + 0.16) + 23.0;
    vec3 sum = vec3(0);
    mat2 turn = mat2(1);
    for (float weight = 1.0; weight > 0.03; weight *= 0.48, turn = FINER * turn) {
        vec3 octave = noise(turn * place);
        sum += weight * vec3(octave.xy * turn * sqrt(weight), octave.z);
    }
    float thickness = sum.z + scenery.clouds - 0.6, haze = haze_at(direction);
    float sunlit = clamp(0.75 - 0.3 * dot(sum.xy, scenery.to_sun.xz + 0.5 * direction.xz) - 0.9 * thickness, 0.0, 1.0);
    vec3 cloud = mix(scenery.zenith, scenery.horizon, 0.6) + 0.5 * scenery.sunlight * sunlit * sunlit;
    return mix(sky, cloud, smoothstep(0.0, 0.25, thickness) * (1.0 - haze * haze) * min(10.0 * scenery.clouds, 0.92));
}

// A ridge's height: folded waves with a whole number of peaks round the horizon.
float ridge(float turn, float shift) {
    vec4 waves = abs(2.0 * fract(turn * vec4(7, 18, 47, 131) + shift * vec4(1, 2.3, 4.1, 7.7)) - 1.0);
    return dot(waves, vec4(0.5, 0.32, 0.13, 0.05));
}

void main() {
    vec3 direction = normalize(slope_of(ray));
    float up = max(direction.y, 0.0);
    vec3 sky = clear_sky(direction);

    // Parallel rays all see one point of the sky, which must not be a star or a peak.
    color = vec4(sky, 1);
    if (ORTHOGRAPHIC) return;
    sky += scenery.stars * starlight(direction) * (1.0 - haze_at(direction));
    if (HAS_WEATHER) sky = behind_clouds(sky + sun_disc(direction), direction);

    // Not an angle, but it too goes once round the horizon, and needs no atan.
    float side = direction.x / max(abs(direction.x) + abs(direction.z), 1e-6);
    float turn = direction.z < 0.0 ? side / 4.0 : 0.5 - side / 4.0;
    vec2 peaks = scenery.mountains * vec2(ridge(turn, 0.37), 0.6 * ridge(2.0 * turn, 0.81));
    if (HAS_WEATHER) peaks += scenery.mountains * 0.07 * vec2(noise(vec2(256.0 * turn, 0)).z + 0.5 * noise(vec2(768.0 * turn, 0)).z, noise(vec2(512.0 * turn, 7)).z);
    vec2 covered = clamp((peaks - up) / camera.pixel, 0.0, 1.0);
    float mist = 1.0 - min(up / max(scenery.mountains, 1e-6), 1.0);
    vec2 hazes = vec2(0.15 + 0.45 * mist * mist, 0.05 + 0.3 * mist * mist * mist) + (HAS_WEATHER ? vec2(0.2, 0.12) : vec2(0));
    vec3 rock = HAS_WEATHER ? 0.3 * scenery.zenith : scenery.zenith;
    sky = mix(sky, mix(rock, scenery.horizon, hazes.x), covered.x);
    color = vec4(mix(sky, mix(rock, scenery.horizon, hazes.y), covered.y), 1);
}
