#version 450
// A thread for each small beam finds its bin, and takes the next rank in it.
#include "bindings.glsl"

layout(local_size_x = GROUP_SIZE) in;

layout(constant_id = 3) const bool TEXTURED = true;

void main() {
    uint index = thread_index();
    if (!is_set_aside(index)) return;
    Instance instance = instances[index];
    vec3 offset = instance.position - view.eye, velocity = velocity_of(instance);
    vec3 axis = velocity * inversesqrt(max(dot(velocity, velocity), 1e-18));

    mat2x3 screen = to_screen(offset);
    vec4 clip = to_clip(offset);
    vec2 reach = reach_of(unpackHalf2x16(instance.size), clip.w, axis * screen, vec2(length(screen[0]), length(screen[1])));

    // A texture's smooth edge lies further out. A small beam has a pixel to spare on each side.
    if (TEXTURED) reach += 0.99;

    // The first and the last pixel centres that it can cover. Their tiles are the same, or neighbours.
    vec2 centre = to_pixels(clip) - 0.5, last = view.viewport - 1.0;
    ivec2 low = ivec2(clamp(ceil(centre - reach), vec2(0), last)), high = ivec2(clamp(centre + reach, vec2(0), last));
    uint bin = bin_index(low / int(TILE) + high / int(TILE) + 1);
    places[index] = Place(bin, atomicAdd(bins[bin].beams, 1));
}
