#version 450
// Three quads for each box. Of the two faces across each axis, at most one is turned to the eye.
#include "scenery.glsl"
#include "../common/quaternion.glsl"

layout(location = 0) out vec3 offset;      // from the eye
layout(location = 1) out vec2 place;       // on the face, in metres from its middle
layout(location = 2) flat out vec2 reach;  // of the face
layout(location = 3) flat out vec2 joined; // along each of its axes, the side where another face is seen, or 0
layout(location = 4) flat out vec3 normal;
layout(location = 5) flat out vec3 paint;

void main() {
    Solid box = solids[gl_InstanceIndex / 3];
    vec3 centre = box.position - camera.eye, half_size = box.size / 2.0;
    vec3 eye = unrotated(box.rotation, ORTHOGRAPHIC ? -camera.forward : -centre);
    vec3 seen = sign(eye) * step(ORTHOGRAPHIC ? vec3(1e-6) : half_size, abs(eye));

    // The columns are the face's own axes: across it, along it and out of it.
    ivec3 order = (ivec3(1, 2, 0) + gl_InstanceIndex % 3) % 3;
    mat3 axes = mat3(mat3(1)[order.x], mat3(1)[order.y], mat3(1)[order.z]);
    seen *= axes;
    half_size *= axes;

    // A face that is not seen shrinks to a point.
    reach = half_size.xy;
    place = corner_of(gl_VertexIndex) * reach * abs(seen.z);
    joined = seen.xy;
    normal = rotated(box.rotation, axes[2] * seen.z);
    paint = box.color;
    offset = centre + rotated(box.rotation, axes * vec3(place, half_size.z * seen.z));
    gl_Position = to_clip(offset);
}
