// What a frame draws: its vertex buffers' elements, and its indirect commands.
#ifndef DRAWS_GLSL
#define DRAWS_GLSL
#include "compute.glsl"

// begin shared with Rust
const uint MAX_LISTS = 16;    // of beams. Technique t has its glows in list 2t, and its matter in the next.
const uint SMALL_TRAILS = 16; // follows those in `Draws::small`
const uint SMALL_LISTS = 17;

// A beam's vertex attributes. Hosts read this too, so it never changes; `Instances` documents it.
struct Instance {
    vec3 position;
    uint size;      // two half floats
    uvec2 velocity; // four signed 16-bit fractions
    uvec2 color;    // four half floats
};

// The vertex attributes of a piece of trail.
struct Segment {
    vec4 older; // a position, and the segment's share of the trail, which is negated for matter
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
    DrawCommand quads[MAX_LISTS];
    DrawCommand small[SMALL_LISTS];  // what the tiles can take
    DrawCommand followed[MAX_LISTS]; // one beam at most
    DrawCommand sinking[MAX_LISTS];  // those that have hit, and whose tails have yet to arrive
    DrawCommand trails;
    DrawCommand sparks[2]; // glows, and matter
    DrawCommand puffs;
    uint segments_wanted; // by all the trails together
    uint short_segments_wanted; // the same, if the thin ones are cut short for the tiles
};
// end shared with Rust

uvec2 pack_halves(vec4 v) { return uvec2(packHalf2x16(v.xy), packHalf2x16(v.zw)); }
vec4 unpack_halves(uvec2 halves) { return vec4(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y)); }

#endif
