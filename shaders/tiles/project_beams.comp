#version 450
// A thread for each small beam builds the same quad as its vertex shader, and puts that on screen as a splat.
// Unless solids hide it, it takes the next rank in its bin.
#include "bindings.glsl"
#include "splat.glsl"

layout(local_size_x = GROUP_SIZE) in;

// Takes a short step from the point `clip` to the pixels that it crosses.
mat3x2 to_screen(vec4 clip) {
    mat4x3 rows = transpose(mat3x4(view.offset_to_clip));
    vec2 ndc = clip.xy / clip.w, scale = view.viewport / (2.0 * clip.w);
    return transpose(mat2x3((rows[0] - ndc.x * rows[3]) * scale.x, (rows[1] - ndc.y * rows[3]) * scale.y));
}

// `reach` is how far its light goes each way from its centre, in pixels.
Splat splat_of(uint technique, uint quad, Shape beam, vec4 color, out vec2 reach) {
    mat2x3 edges = edges_of(technique, quad, beam);
    float depth = depth_of(beam.c), dimming = beam.color.x * lean_out(technique, beam, edges) * fog_at(depth);
    vec4 clip = to_clip(beam.c);
    mat2 from_disc = to_screen(clip) * edges / 2.0, to_disc = inverse(from_disc);
    vec2 slope = view.forward * edges / 2.0 * to_disc;

    // A texture fills the quad, and its smooth edge lies further out. A glow is the ellipse inside it, whose
    // disc can be turned so that a row of pixels is level on it.
    if (TEXTURED) {
        reach = abs(from_disc[0]) + abs(from_disc[1]) + 0.99;
    } else {
        reach = sqrt(from_disc[0] * from_disc[0] + from_disc[1] * from_disc[1]);
        vec2 level = normalize(to_disc[0]);
        to_disc = mat2(level.x, -level.y, level.y, level.x) * to_disc;
    }
    if (abs(determinant(from_disc)) < 1e-6) reach = vec2(-1);

    ExactQuad exact = exact_quad(beam.c, beam.a, beam.w, beam.l, beam.E);
    float thickness = IS_EXACT ? depth_of(from_sphere(exact, exact.W)) : 0.0;
    return Splat(pushed.origin + to_pixels(clip) - 0.5, to_disc[0], to_disc[1], color, dimming, depth, slope / pixel_at(depth), thickness / pixel_at(depth));
}

// The tiles of the first and the last pixel that it can light are the same, or neighbours.
uint bin_of(vec2 centre, vec2 reach) {
    reach = min(reach, float(TILE) / 2.0 + 0.49);
    vec2 first = max(ceil(centre - reach), vec2(0)), last = min(floor(centre + reach), vec2(last_pixel()));
    return all(lessThanEqual(first, last)) ? bin_index(ivec2(first) / int(TILE) + ivec2(last) / int(TILE) + 1) : NO_BIN;
}

void main() {
    uint nth = thread_index(), technique = IS_EXACT ? EXACT : min(unfixed(pushed.technique), CLASSIC), quad = unfixed(pushed.quad);
    if (nth >= splat_count()) return;
    Instance instance = instances[draws.small[technique].first_instance + pushed.first + nth];
    vec2 size = unpackHalf2x16(instance.size), reach;
    vec3 velocity = vec3(unpackSnorm2x16(instance.velocity.x), unpackSnorm2x16(instance.velocity.y).x);
    vec4 color = vec4(unpackHalf2x16(instance.color.x), unpackHalf2x16(instance.color.y));
    Shape beam = shape_of(technique, quad, instance.position, velocity, size, vec4(1));
    Splat splat = splat_of(technique, quad, beam, color, reach);

    // A beam is small in each view that sees it, so one that is not small here is out of sight.
    uint bin = is_small(view, instance.position, size, 1.01) ? bin_of(splat.centre, reach) : NO_BIN;

    // No part of any quad is further from its beam's centre than this.
    float extent = 1.5 * beam.l;
    if (SOLIDS) {
        Solids round_it = solids[bin];
        if (depth_bits(splat.depth - extent) > round_it.farthest) bin = NO_BIN;
        bool is_cut = depth_bits(splat.depth + extent + (IS_EXACT ? 0.0 : 1.0 / material.softness)) >= ~round_it.not_nearest;
        if (bin != NO_BIN && is_cut) bins[bin].is_cut = 1;
    }
    uint rank = 0;
    if (bin != NO_BIN) {
        rank = atomicAdd(bins[bin].splats, 1);
        splats[nth] = pack_splat(splat);
    }
    places[nth] = Place(bin, rank);
}
