#version 450
// Draws beams of a few pixels without the rasteriser, whose cost per primitive would outweigh
// them. A thread builds the same quad as the vertex shader, and shades the same pixel centres.
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#include "material.glsl"
#include "shape.glsl"
#include "splats.glsl"
#include "../common/lavapipe.glsl"
#include "../lib/random.glsl"

layout(local_size_x = GROUP_SIZE) in;
layout(constant_id = 3) const uint TECHNIQUE = EXACT;
layout(push_constant, scalar) uniform Push { Part part; };

layout(binding = 7) readonly buffer Instances { Instance instances[]; };
layout(binding = 8) readonly buffer DrawBuffer { Draws draws; };
layout(binding = 9) buffer Splats { uint64_t splats[]; };

// The old value tells each thread exactly which channels it ran over, so no light is lost to a race.
void add(ivec2 pixel, uvec3 amount) {
    if (amount == uvec3(0)) return;
    uvec3 old = unpack_channels(unpackUint2x32(atomicAdd(splats[sum_index(pixel)], packUint2x32(pack_channels(amount)))));
    uvec3 carry = old + amount >> SPLAT_BITS;
    // A carry also spills one step into the next channel, which is too little to see.
    carry.g = old.g + amount.g + carry.r >> SPLAT_BITS;
    carry.b = old.b + amount.b + carry.g >> SPLAT_BITS;
    if (carry != uvec3(0)) atomicAdd(splats[carry_index(pixel)], packUint2x32(pack_channels(carry)));
}

void main() {
    DrawCommand small = draws.small[TECHNIQUE].draw;
    if (gl_GlobalInvocationID.x >= small.instance_count) return;
    Instance instance = instances[small.first_instance + gl_GlobalInvocationID.x];
    vec3 velocity = vec3(unpackSnorm2x16(instance.velocity.x), unpackSnorm2x16(instance.velocity.y).x);
    vec4 color = vec4(unpackHalf2x16(instance.color.x), unpackHalf2x16(instance.color.y));
    uint quad = TECHNIQUE == CROSSED ? UNFOLDED_IN_COMPUTE(part.quad) : 0;
    Shape beam = shape_of(TECHNIQUE, quad, instance.position, velocity, unpackHalf2x16(instance.size), color);

    // Over a few pixels perspective is as good as affine, so one 2 by 2 matrix maps the quad.
    mat2x3 edges = edges_of(TECHNIQUE, quad, beam);
    vec4 clip = to_clip(beam.c);
    mat2x4 clip_edges = mat3x4(view.offset_to_clip) * edges;
    vec2 centre = to_pixels(clip), ndc = clip.xy / clip.w, scale = view.viewport / (2.0 * clip.w);
    vec2 depth_edges = vec2(clip_edges[0].w, clip_edges[1].w);
    mat2 on_screen = mat2((clip_edges[0].xy - ndc * depth_edges.x) * scale, (clip_edges[1].xy - ndc * depth_edges.y) * scale);
    if (abs(determinant(on_screen)) < 1e-6) return;
    mat2 to_quad = inverse(on_screen);

    bool whole_quad = TEXTURED && TECHNIQUE != EXACT;
    vec2 reach = (whole_quad ? abs(on_screen[0]) + abs(on_screen[1])
                             : sqrt(on_screen[0] * on_screen[0] + on_screen[1] * on_screen[1])) / 2.0;
    ivec2 low = ivec2(max(ceil(centre - reach - 0.5), 0.0));
    ivec2 high = ivec2(min(floor(centre + reach - 0.5), view.viewport - 1.0));

    float depth_per_radius = clip.w / exact_quad(beam.c, beam.a, beam.w, beam.l, E).D;
    float pixel_size = 2.0 * pixel_in_radii(to_quad[0], to_quad[1]);
    // Rounding at random keeps the total right for beams dimmer than one step of the buffer.
    float dither = random(gl_GlobalInvocationID.x, 0);

    // One flat loop that tests last: lavapipe runs the body of a `for` once more than it needs to.
    if (any(greaterThan(low, high))) return;
    ivec2 pixel = low;
    do {
        vec2 st = to_quad * (vec2(pixel) + 0.5 - centre);
        float depth = clip.w + dot(depth_edges, clamp(st, -0.5, 0.5));
        vec3 light;
        if (TECHNIQUE == EXACT) {
            float h = sqrt(max(1.0 - 4.0 * dot(st, st), 0.0));
            float end = SOLIDS ? clamp((scene_depth(pixel, 0) - depth) / depth_per_radius, -h, h) : h;
            light = with_core(beam.color, chord_glow(h, -h, end)) * fog_at(depth) * focusing(h * h * h, pixel_size);
        } else {
            vec4 texel = round_texel(st + 0.5);
            if (TEXTURED) {
                vec2 uv = texture_coordinates(st + 0.5);
                texel = textureGrad(beam_texture, uv, to_quad[0] * material.tiling, to_quad[1] * material.tiling);
                if (max(abs(st.s), abs(st.t)) > 0.5) texel.a = 0.0;
            }
            light = shade_sprite(beam.color, texel, depth, pixel) * (TEXTURED ? 1.0 : focusing(texel.a, pixel_size));
        }
        dither = fract(dither + 0.618034);
        add(pixel, uvec3(ivec3(light * SPLAT_ONE + dither)));
        pixel = pixel.x < high.x ? ivec2(pixel.x + 1, pixel.y) : ivec2(low.x, pixel.y + 1);
    } while (pixel.y <= high.y);
}
