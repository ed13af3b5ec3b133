#version 450
// Flat panels of glossy paint.
#include "scenery.glsl"
#include "lighting.glsl"

layout(location = 0) in vec3 offset;
layout(location = 1) noperspective in vec3 to_outline;
layout(location = 2) flat in vec3 normal;
layout(location = 3) flat in vec3 paint;
layout(location = 4) flat in vec3 glow;
layout(location = 5) flat in uint is_outline;
layout(location = 0) out vec4 color;

void main() {
    // The outline's last pixel fades into the backdrop, in place of multisampling.
    float coverage = clamp(0.25 + min(to_outline.x, min(to_outline.y, to_outline.z)), 0.0, 1.0);
    if (coverage < 1.0 != (is_outline != 0)) discard;

    // A faint light from above the camera keeps its shape readable at night.
    vec3 direction = normalize(slope_of(offset));
    float fill = max(dot(normal, normalize(camera.up - 0.4 * camera.right - 0.6 * camera.forward)), 0.0);
    float gloss = pow(max(dot(reflect(direction, normal), scenery.to_sun), 1e-6), 12.0), grazing = 1.0 + dot(normal, direction);
    vec3 lit = paint * (0.45 * skylight(normal) + 0.15 * scenery.sunlight + 0.8 * sunlight(normal) + vec3(0.3, 0.36, 0.5) * fill * (1.0 - 0.7 * min(scenery.sunlight.r, 1.0)));
    lit += 0.2 * gloss * scenery.sunlight + 0.12 * grazing * grazing * scenery.horizon;
    lit += beam_light(offset, normal, direction, 0.01 + 0.04 * paint, 0.1);
    color = vec4(fogged(lit + glow, dot(offset, camera.forward)), coverage);
}
