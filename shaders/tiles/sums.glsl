// One patch's light, in shared memory. Not every GPU can add floats atomically, so it is fixed point:
// 16 bits for the whole part, which is the range of a half float, and 16 for the fraction.

const float ONE = 65536.0;

shared uint sums[3][TILE * TILE];
shared uint overflows[TILE * TILE / 8]; // four bits a pixel, of which each channel has one

void clear_sums() {
    for (uint pixel = gl_LocalInvocationIndex; pixel < TILE * TILE; pixel += GROUP_SIZE) {
        sums[0][pixel] = sums[1][pixel] = sums[2][pixel] = 0;
    }
    overflows[gl_LocalInvocationIndex] = 0;
}

// `dither` is from 0 to 1. Rounding at random keeps the total right for beams that are fainter than one step.
void add_light(uint pixel, vec3 light, float dither) {
    uvec3 amount = uvec3(min(light, MOST_LIGHT) * ONE + dither);
    uvec3 old = uvec3(atomicAdd(sums[0][pixel], amount.r), atomicAdd(sums[1][pixel], amount.g), atomicAdd(sums[2][pixel], amount.b));
    uvec3 wrapped = uvec3(lessThan(old + amount, old));
    if (wrapped != uvec3(0)) atomicOr(overflows[pixel / 8], (wrapped.r | wrapped.g << 1 | wrapped.b << 2) << pixel % 8 * 4);
}

vec3 sum_at(uint pixel) {
    vec3 sum = vec3(sums[0][pixel], sums[1][pixel], sums[2][pixel]) / ONE;
    bvec3 wrapped = bvec3(overflows[pixel / 8] >> pixel % 8 * 4 & uvec3(1, 2, 4));
    return mix(min(sum, MOST_LIGHT), vec3(MOST_LIGHT), wrapped);
}
