// One patch's light, in shared memory. Not every GPU can add floats atomically, so it is fixed point:
// 16 bits for the whole part and 16 for the fraction. With the carries, it fills the 16 KiB that every device has.

const float ONE = 65536.0;
const float MOST_LIGHT = 60000.0; // It stops short of what a sum, or a half float, holds.

shared uint sums[3][TILE * TILE];
shared uint carries[TILE * TILE]; // how often each sum has wrapped, in 10 bits for each channel

void clear_sums() {
    for (uint pixel = gl_LocalInvocationIndex; pixel < TILE * TILE; pixel += GROUP_SIZE) {
        sums[0][pixel] = sums[1][pixel] = sums[2][pixel] = carries[pixel] = 0;
    }
}

// `dither` is from 0 to 1. Rounding at random keeps the total right for beams that are fainter than one step.
void add_light(uint pixel, vec3 light, float dither) {
    uvec3 amount = uvec3(min(light, MOST_LIGHT) * ONE + dither);
    uvec3 old = uvec3(atomicAdd(sums[0][pixel], amount.r), atomicAdd(sums[1][pixel], amount.g), atomicAdd(sums[2][pixel], amount.b));
    uvec3 wrapped = uvec3(lessThan(old + amount, old));
    if (wrapped != uvec3(0)) atomicAdd(carries[pixel], wrapped.r | wrapped.g << 10 | wrapped.b << 20);
}

// As four half floats: a colour, and a factor for it.
uvec2 sum_at(uint pixel) {
    vec3 sum = vec3(sums[0][pixel], sums[1][pixel], sums[2][pixel]) / ONE + vec3(uvec3(carries[pixel]) >> uvec3(0, 10, 20) & 1023) * ONE;
    float factor = any(greaterThan(sum, vec3(MOST_LIGHT))) ? 2048.0 : 1.0;
    return uvec2(packHalf2x16(sum.rg / factor), packHalf2x16(vec2(sum.b / factor, factor)));
}
