// The clear sky, which the sea mirrors, and the noise that clouds and waves are made of.
#include "../lib/random.glsl"

float haze_at(vec3 direction) { return 1.0 / (1.0 + 9.0 * max(direction.y, 0.0)); }

vec3 clear_sky(vec3 direction) {
    float haze = haze_at(direction);
    if (!HAS_WEATHER) return mix(scenery.zenith, scenery.horizon, haze * haze * haze);

    // Sunlit haze reaches higher, and is brighter toward the sun.
    float nearness = 1.0 / (1.0 + 14.0 * (1.0 - dot(direction, scenery.to_sun)));
    return mix(scenery.zenith, scenery.horizon, haze * haze) + scenery.sunlight * nearness * nearness * (0.15 + 0.5 * haze);
}

// Random heights from -0.5 to 0.5 on a grid, blended smoothly. It returns the slope, and then the height.
vec3 noise(vec2 place) {
    uvec4 cells = uvec4(ivec2(floor(place)).xyxy + ivec4(0, 0, 1, 1)) % NOISE_PERIOD;
    uvec4 keys = cells.xzxz | cells.yyww << 8;
    vec4 heights = vec4(uvec4(hash(keys.x), hash(keys.y), hash(keys.z), hash(keys.w)) >> 8) / 16777216.0 - 0.5;
    vec2 within = fract(place), blend = within * within * (3.0 - 2.0 * within);
    vec2 rows = mix(heights.xz, heights.yw, blend.x), columns = mix(heights.xy, heights.zw, blend.y);
    return vec3(6.0 * within * (1.0 - within) * vec2(columns.y - columns.x, rows.y - rows.x), mix(rows.x, rows.y, blend.y));
}

// Takes a place to the next finer noise. It turns and enlarges, in whole numbers, so that the period holds.
const mat2 FINER = mat2(2, 1, -1, 2);
