#version 450
// Takes the place of sprite.vert and classic.vert for matter, and if the material has a texture.
#include "attributes.glsl"
#include "coats.glsl"
#include "part.glsl"
#include "shape.glsl"

layout(location = 0) out vec2 st;
layout(location = 1) flat out vec4 light;
layout(location = 2) flat out uint packed_coat;

void main() {
    Part part = part_to_draw();
    Shape beam = shape_of(part.technique, part.quad, position, velocity, size, vec4(1));
    mat2x3 edges = edges_of(part.technique, part.quad, beam);
    float dimming = beam.color.r * lean_out(part.technique, beam, edges);
    Coat own = coat_of(part.first_coat + gl_InstanceIndex);
    light = color * dimming;
    packed_coat = pack_coat(Coat(own.opacity * dimming, own.layer));

    st = strip_corner(gl_VertexIndex);
    if (TEXTURED) st += (2.0 * st - 1.0) * margin_at(beam.c + edges * (st - 0.5), edges);
    gl_Position = to_clip(beam.c + edges * (st - 0.5));
}
