#version 450
// A thread for each small beam builds the same quad as its vertex shader, and puts that on screen.
#include "bindings.glsl"
#include "beam_splat.glsl"
#include "bin.glsl"

layout(local_size_x = GROUP_SIZE) in;

// Takes a short step from the point `clip` to the pixels that it crosses.
mat3x2 to_screen(vec4 clip) {
    mat4x3 rows = transpose(mat3x4(view.offset_to_clip));
    vec2 ndc = clip.xy / clip.w, scale = view.viewport / (2.0 * clip.w);
    return transpose(mat2x3((rows[0] - ndc.x * rows[3]) * scale.x, (rows[1] - ndc.y * rows[3]) * scale.y));
}

void main() {
    uint nth = thread_index(), technique = IS_EXACT ? EXACT : min(unfixed(pushed.list) / 2, CLASSIC), quad = unfixed(pushed.quad);
    if (nth >= splat_count()) return;
    Instance instance = instances[first_item() + nth];
    vec3 offset = instance.position - view.eye;
    vec4 clip = to_clip(offset);
    vec2 size = unpackHalf2x16(instance.size), centre = pushed.origin + to_pixels(clip) - 0.5;

    // No quad reaches further from its beam's centre than this, and a sprite begins to fade before a solid.
    float depth = depth_of(offset), extent = 1.5 * max(size.y, THINNEST * pixel_at(depth)), fading = IS_EXACT ? 0.0 : 1.0 / material.softness;
    if (is_hidden_all_round(centre, depth - extent)) {
        places[nth].bin = NO_BIN;
        return;
    }

    vec3 velocity = vec3(unpackSnorm2x16(instance.velocity.x), unpackSnorm2x16(instance.velocity.y).x);
    Shape beam = shape_of(technique, quad, instance.position, velocity, size, vec4(1));
    mat2x3 edges = edges_of(technique, quad, beam);
    float dimming = beam.color.r * lean_out(technique, beam, edges) * fog_at(depth);
    mat2 from_disc = to_screen(clip) * edges / 2.0, to_disc = inverse(from_disc);
    vec2 slope = view.forward * edges / 2.0 * to_disc, reach;

    if (TEXTURED) {
        // A texture fills the quad, and its smooth edge lies further out.
        reach = abs(from_disc[0]) + abs(from_disc[1]) + 0.99;
    } else {
        // A glow is round, so its disc can be turned until a row of pixels is level on it. That frees `across.y`.
        reach = sqrt(from_disc[0] * from_disc[0] + from_disc[1] * from_disc[1]);
        vec2 level = normalize(to_disc[0]);
        to_disc = mat2(level.x, -level.y, level.y, level.x) * to_disc;
    }
    uvec2 color = COATED ? uvec2(first_item() + nth, 0) : instance.color;
    if (IS_EXACT) {
        ExactQuad exact = exact_quad(beam.c, beam.a, beam.w, beam.l, beam.E);
        float thickness = depth_of(from_sphere(exact, exact.W)) / pixel_at(depth);
        if (COATED) color.y = floatBitsToUint(thickness);
        else to_disc[0].y = thickness;
    }
    // A beam is small in each view that sees it, so one that is not small here is out of sight. `stretched` has no area end-on.
    if (!is_small(view, instance.position, size, SLACK) || abs(determinant(from_disc)) < 1e-3) reach = vec2(-1);

    PackedSplat splat = PackedSplat(packUnorm2x16(fract(centre / WRAP)), packHalf2x16(to_disc[0]), packHalf2x16(to_disc[1]),
                                    packHalf2x16(slope / pixel_at(depth)), color, dimming, depth);
    bin_splat(nth, splat, centre, reach, depth + vec2(-extent, extent + fading));
}
