#version 450
// Traces the sphere or the capsule, so that its outline and depth are exact at any size.
#include "scenery.glsl"
#include "lighting.glsl"

layout(location = 0) in vec3 ray;
layout(location = 1) flat in vec4 centre_and_radius;
layout(location = 2) flat in vec3 paint;
layout(location = 3) flat in float half_line;
layout(location = 0) out vec4 color;

// A painted hull with a dark belt, and a lit seam in the belt.
vec3 shade(vec3 offset, vec3 normal, float rise, vec3 direction, float blur) {
    float latitude = abs(dot(normal, normalize(vec3(0.2, 1, 0.25))) + rise);
    float hull = smoothstep(-blur, blur, latitude - 0.2);
    float seam = 1.0 - smoothstep(-blur, blur, latitude - 0.05);

    float diffuse = max(dot(normal, scenery.to_sun), 0.0);
    float gloss = pow(max(dot(reflect(direction, normal), scenery.to_sun), 1e-6), 40.0);
    float rim = pow(max(1.0 + dot(normal, direction), 1e-6), 3.0);
    vec3 lit = paint * (skylight(normal) + 0.45 * diffuse * diffuse + sunlight(normal)) + 0.5 * gloss;
    lit += beam_light(offset, normal, direction, 0.006 + 0.025 * paint, 0.25);
    return lit * mix(0.1, 1.0, hull) + rim * (0.05 + 1.5 * scenery.horizon) + seam * 5.0 * paint;
}

// The centre of the capsule's sphere that is level with this point of the ray.
vec3 level_with(vec3 point, vec3 middle) { return middle + vec3(0, clamp(point.y - middle.y, -half_line, half_line), 0); }

void main() {
    vec3 direction = normalize(slope_of(ray)), middle = centre_and_radius.xyz - start_of(ray);
    float radius = centre_and_radius.w;
    bool inside = length(level_with(vec3(0), middle)) < radius;

    // Where the ray meets the endless cylinder, or passes it, tells which of those spheres it meets.
    float level = max(dot(direction.xz, direction.xz), 1e-12), passing = dot(middle.xz, direction.xz) / level;
    vec2 aside = direction.xz * passing - middle.xz;
    float half_way = sqrt(max(radius * radius - dot(aside, aside), 0.0) / level);
    vec3 centre = level_with(direction * (inside ? passing + half_way : passing - half_way), middle);

    float closest = dot(centre, direction), off_centre = length(cross(centre, direction));
    float half_chord = sqrt(max(radius * radius - off_centre * off_centre, 0.0));
    float range = inside ? closest + half_chord : closest - half_chord;
    float miss = length(cross(level_with(direction * passing, middle), direction));
    if (miss > radius || range <= 0.0) discard;

    float depth = range * dot(direction, camera.forward), pixel = camera.pixel * (ORTHOGRAPHIC ? 1.0 : depth);
    vec3 normal = (direction * range - centre) / (inside ? -radius : radius);
    // The outermost pixel fades into the backdrop, in place of multisampling.
    float coverage = inside ? 1.0 : min((radius - miss) / min(pixel, radius), 1.0);
    color = vec4(fogged(shade(start_of(ray) + direction * range, normal, (centre.y - middle.y) / radius, direction, max(0.7 * pixel / radius, 1e-4)), depth), coverage);
    gl_FragDepth = stored_depth(depth);
}
