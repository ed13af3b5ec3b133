#version 450
// Traces the sphere, so that its outline and depth are exact at any size.
#include "scenery.glsl"
#include "lighting.glsl"

layout(location = 0) in vec3 ray;
layout(location = 1) flat in vec4 centre_and_radius;
layout(location = 2) flat in vec3 paint;
layout(location = 0) out vec4 color;

// A painted hull with a dark belt, and a lit seam in the belt.
vec3 shade(vec3 offset, vec3 normal, vec3 direction, float blur) {
    float latitude = abs(dot(normal, normalize(vec3(0.2, 1, 0.25))));
    float hull = smoothstep(-blur, blur, latitude - 0.2);
    float seam = 1.0 - smoothstep(-blur, blur, latitude - 0.05);

    float diffuse = max(dot(normal, TO_SUN), 0.0);
    float gloss = pow(max(dot(reflect(direction, normal), TO_SUN), 1e-6), 40.0);
    float rim = pow(max(1.0 + dot(normal, direction), 1e-6), 3.0);
    vec3 lit = paint * (skylight(normal) + 0.45 * diffuse * diffuse) + 0.5 * gloss;
    lit += beam_light(offset, normal, direction, 0.006 + 0.025 * paint, 0.25);
    return lit * mix(0.1, 1.0, hull) + rim * (0.05 + 1.5 * scenery.horizon) + seam * 5.0 * paint;
}

void main() {
    vec3 direction = normalize(slope_of(ray)), centre = centre_and_radius.xyz - start_of(ray);
    float radius = centre_and_radius.w;
    float closest = dot(centre, direction), miss = length(cross(centre, direction));
    float half_chord = sqrt(max(radius * radius - miss * miss, 0.0));
    bool inside = closest < half_chord;
    float range = inside ? closest + half_chord : closest - half_chord;
    if (miss > radius || range <= 0.0) discard;

    float depth = range * dot(direction, camera.forward), pixel = camera.pixel * (ORTHOGRAPHIC ? 1.0 : depth);
    vec3 normal = (direction * range - centre) / (inside ? -radius : radius);
    // The outermost pixel fades into the backdrop, in place of multisampling.
    float coverage = inside ? 1.0 : min((radius - miss) / min(pixel, radius), 1.0);
    color = vec4(fogged(shade(start_of(ray) + direction * range, normal, direction, max(0.7 * pixel / radius, 1e-4)), depth), coverage);
    gl_FragDepth = stored_depth(depth);
}
