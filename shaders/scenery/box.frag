#version 450
// Dark plates, with a lit seam just inside each edge. By day they show their paint, and the seams are out.
#include "scenery.glsl"
#include "lighting.glsl"

layout(location = 0) in vec3 offset;
layout(location = 1) in vec2 place;
layout(location = 2) flat in vec2 reach;
layout(location = 3) flat in vec2 joined;
layout(location = 4) flat in vec3 normal;
layout(location = 5) flat in vec3 paint;
layout(location = 0) out vec4 color;

const float PLATE = 2.5; // about how wide one is, in metres

// How much of a pixel a line covers. One that is thinner than a pixel is spread over two, and dimmed.
vec2 line(vec2 away, float width, vec2 pixel) {
    vec2 blur = max(pixel, width);
    return max(1.0 - abs(away) / blur, 0.0) * width / blur;
}

void main() {
    vec2 pixel = max(fwidth(place), 1e-9), inside = reach - abs(place);
    float seam_width = min(0.06 * min(reach.x, reach.y), 0.04);
    vec2 past_seam = inside - max(vec2(3.0 * seam_width), 1.5 * pixel);
    vec2 seams = line(past_seam, seam_width, pixel) * clamp(1.0 + past_seam / max(pixel, seam_width), 0.0, 1.0).yx;

    vec2 plate = 2.0 * reach / ceil(2.0 * reach / PLATE);
    vec2 gaps = line((fract((place + reach) / plate + 0.5) - 0.5) * plate, 0.04, pixel);

    vec3 direction = ORTHOGRAPHIC ? camera.forward : normalize(offset);
    float grazing = 1.0 - abs(dot(normal, direction));
    vec3 lit = 0.12 * paint * (skylight(normal) + 0.2 * max(dot(normal, scenery.to_sun), 0.0));
    float day = HAS_WEATHER ? min(2.0 * scenery.sunlight.r, 1.0) : 0.0;
    lit += paint * (sunlight(normal) + 0.35 * day * skylight(normal));
    lit += scenery.horizon * (0.03 + 0.2 * grazing * grazing * grazing);
    lit += beam_light(offset, normal, direction, 0.03 + 0.05 * paint, 0.2);
    lit = lit * (1.0 - 0.8 * max(gaps.x, gaps.y)) + 3.0 * (1.0 - day) * paint * max(seams.x, seams.y);

    // The outline's last pixel fades into the backdrop, in place of multisampling.
    vec2 coverage = mix(min(inside / min(pixel, reach), 1.0), vec2(1), greaterThan(place * joined, vec2(0)));
    color = vec4(fogged(lit, dot(offset, camera.forward)), max(coverage.x, 0.0) * max(coverage.y, 0.0));
}
