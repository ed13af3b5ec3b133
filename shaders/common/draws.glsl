// What a frame draws: its vertex buffers' elements, and its indirect commands.
#ifndef DRAWS_GLSL
#define DRAWS_GLSL
#include "compute.glsl"

// begin shared with Rust
const uint MAX_TECHNIQUES = 8;

// A beam's vertex attributes. Hosts read this too, so it never changes; `Instances` documents it.
struct Instance {
    vec3 position;
    uint size;      // two half floats
    uvec2 velocity; // four signed 16-bit fractions
    uvec2 color;    // four half floats
};

// The vertex attributes of a piece of trail.
struct Segment {
    vec4 older; // a position, and the segment's share of the trail
    vec4 newer; // a position, and the white of the core
    uvec2 older_color_and_width;
    uvec2 newer_color_and_width;
};

// VkDrawIndirectCommand
struct DrawCommand {
    uint vertex_count;
    uint instance_count;
    uint first_vertex;
    uint first_instance;
};

struct Draws {
    DrawCommand quads[MAX_TECHNIQUES];
    DrawCommand small[MAX_TECHNIQUES];   // the beams that the tiles can take
    DrawCommand sinking[MAX_TECHNIQUES]; // those that have hit, and whose tails have yet to arrive
    DrawCommand trails;
    DrawCommand sparks;
    uint segments_wanted; // by all the trails together
};
// end shared with Rust

#endif
