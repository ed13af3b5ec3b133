// Builds the same quad as a beam's vertex shader, and shades the same pixel centres as its fragment shader.
#include "../draw/shape.glsl"
#include "../draw/texture.glsl"
#include "../lib/random.glsl"

// Over a few pixels perspective is as good as affine, so one 2 by 2 matrix maps a quad.
struct Sprite {
    vec4 color;       // after fog
    vec2 centre;      // in pixels
    mat2 to_quad;     // from a step on screen to one in s and t
    float depth;
    vec2 depth_edges; // how much deeper it gets along s, and along t
    float thickness;  // of an `exact` beam: the depth from its centre to its skin
};

// `st` is measured from the quad's middle.
vec3 shade(uint technique, Sprite sprite, ivec2 pixel, vec2 st) {
    float depth = sprite.depth + dot(sprite.depth_edges, st);
    vec2 across = sprite.to_quad[0], down = sprite.to_quad[1];
    if (technique == EXACT) {
        float h = sqrt(max(1.0 - 4.0 * dot(st, st), 0.0));
        float glow = SOLIDS ? chord_glow(h, -h, clamp((scene_depth(pixel, 0) - depth) / sprite.thickness, -h, h)) : h * h * h;
        return with_core(focused(sprite.color, h * h * h, 2.0 * across, 2.0 * down), glow);
    }
    float seen = unhidden(pixel, depth, material.softness);
    if (TEXTURED) return textured_light(sprite.color, st + 0.5, across, down) * seen;
    return round_light(sprite.color, st + 0.5, across, down) * seen;
}

// Adds the part of one quad that lies in the tile whose first pixel is `corner`.
void rasterise(uint technique, uint quad, Instance instance, ivec2 corner, float dither) {
    vec4 color = vec4(unpackHalf2x16(instance.color.x), unpackHalf2x16(instance.color.y));
    Shape beam = shape_of(technique, quad, instance.position, velocity_of(instance), unpackHalf2x16(instance.size), color);
    mat2x3 edges = edges_of(technique, quad, beam);
    beam.color *= lean_out(technique, beam, edges);
    mat2 on_screen = transpose(to_screen(beam.c)) * edges;
    float area = abs(determinant(on_screen));
    if (area < 1e-6) return;

    vec4 clip = to_clip(beam.c);
    float thickness = clip.w / exact_quad(beam.c, beam.a, beam.w, beam.l, beam.E).D;
    color = beam.color * fog_at(clip.w);
    Sprite sprite = Sprite(color, to_pixels(clip) - 0.5, inverse(on_screen), clip.w, view.forward * edges, thickness);

    // The light lies in the ellipse inside the quad. A texture's lies in the one through its corners, half a pixel out.
    vec2 margin = 0.5 * vec2(length(on_screen[1]), length(on_screen[0])) / area;
    float radius = TEXTURED && technique != EXACT ? length(0.5 + margin) : 0.5;
    vec2 xs = vec2(on_screen[0].x, on_screen[1].x), ys = vec2(on_screen[0].y, on_screen[1].y);
    float height = radius * length(ys), width = radius * area / length(ys), lean = dot(xs, ys) / dot(ys, ys);

    vec2 first = corner, last = min(first + float(TILE), view.viewport) - 1.0;
    float bottom = min(sprite.centre.y + height, last.y), right = -1.0;
    vec2 at = vec2(0, max(ceil(sprite.centre.y - height), first.y) - 1.0);

    // One loop over all its rows. With a loop for each, every thread would wait for the widest, row after row.
    if (at.y + 1.0 > bottom) return;
    do {
        if (++at.x > right) {
            float down = ++at.y - sprite.centre.y, middle = sprite.centre.x + lean * down;
            float reach = width * sqrt(max(1.0 - down * down / (height * height), 0.0));
            at.x = max(ceil(middle - reach), first.x);
            right = min(middle + reach, last.x);
        }
        if (at.x <= right) {
            ivec2 pixel = ivec2(at), within = pixel - corner;
            dither = fract(dither + 0.618034);
            add_light(within.y * TILE + within.x, shade(technique, sprite, pixel, sprite.to_quad * (at - sprite.centre)), dither);
        }
    } while (at.x + 1.0 <= right || at.y + 1.0 <= bottom);
}
