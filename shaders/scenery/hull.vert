#version 450
// Each hull is two instances. The first draws its inside, and the second blends its outline over whatever lies behind that.
#include "scenery.glsl"
#include "../common/quaternion.glsl"

layout(binding = 3, scalar) readonly buffer Facets { Facet facets[][MOST_FACETS]; };

layout(location = 0) out vec3 offset; // from the eye
layout(location = 1) noperspective out vec3 to_outline; // from each edge, in pixels. It is large for an edge that is no outline.
layout(location = 2) flat out vec3 normal;
layout(location = 3) flat out vec3 paint;
layout(location = 4) flat out vec3 glow;
layout(location = 5) flat out uint is_outline;

void main() {
    Solid solid = solids[gl_InstanceIndex / 2];
    Facet facet = facets[solid.hull][gl_VertexIndex / 3];
    uint corner = gl_VertexIndex % 3;

    // This corner comes first.
    vec3 offsets[3];
    vec2 pixels[3];
    for (uint nth = 0; nth < 3; nth++) {
        offsets[nth] = solid.position - camera.eye + rotated(solid.rotation, facet.corners[(corner + nth) % 3]) * solid.radius;
        vec4 clip = to_clip(offsets[nth]);
        pixels[nth] = clip.xy * camera.half_extent / (max(clip.w, NEAR) * camera.pixel);
    }
    offset = offsets[0];
    normal = rotated(solid.rotation, facet.normal);
    paint = facet.color * (facet.is_livery != 0 ? solid.color : vec3(1));
    glow = paint * facet.glow + solid.flash;
    is_outline = gl_InstanceIndex % 2;

    // An edge is an outline if the facet beyond it is turned away.
    vec3 centre = (offsets[0] + offsets[1] + offsets[2]) / 3.0;
    vec2 far_edge = pixels[2] - pixels[1];
    float height = abs(determinant(mat2(far_edge, pixels[0] - pixels[1]))) / max(length(far_edge), 1e-6);
    for (uint edge = 0; edge < 3; edge++) {
        vec3 on_edge = offsets[(edge + 4 - corner) % 3];
        bool is_turned_away = dot(rotated(solid.rotation, facet.neighbours[edge]), slope_of(on_edge)) > 0.0;
        to_outline[edge] = !is_turned_away ? 1e3 : edge == corner ? height : 0.0;
    }
    gl_Position = dot(normal, slope_of(centre)) < 0.0 ? to_clip(offset) : vec4(0, 0, 0, 1);
}
