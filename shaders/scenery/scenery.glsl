// What the backdrop and the targets share. They stand for a host's own opaque geometry, so they
// have a camera of their own, and none of the library's bindings.
#extension GL_EXT_scalar_block_layout : require
#include "../common/fog.glsl"

// begin shared with Rust
const uint SOLIDS_PER_DRAW = 256; // They fit in the 16 KiB that Vulkan guarantees for a uniform buffer
const float NEAR = 0.01;      // in metres. Reversed float depth loses nothing by having it this close.
const float FAR = 1e7;        // of an orthographic view
const uint NOISE_PERIOD = 256; // in cells
const uint MOST_FACETS = 1024; // of one hull
const uint NO_HULL = 0xffffffff;

struct CameraParams {
    vec3 eye;
    float pixel; // the size of one, at a depth of 1
    vec3 right;
    vec3 up;
    vec3 forward;
    vec2 half_extent; // of the view, at a depth of 1
    vec4 fog;
};

struct SceneryParams {
    vec3 zenith;
    float stars;
    vec3 horizon;
    float mountains; // the sine of the highest peak's elevation
    vec3 ground;
    float height;
    vec3 lines;
    float spacing;
    vec2 grid_phase; // where the floating origin lies, in cells of the grid
    vec3 to_sun;
    float clouds;
    vec3 sunlight;
    float waves;
    float swell; // how far the waves have run, in cells
};

// A sphere or, with a radius of 0, a box. A sphere is drawn out into an upright capsule by `size.y`.
struct Solid {
    vec3 position;
    float radius;
    vec4 rotation;
    vec3 size;
    vec3 color;
    uint hull;   // that is drawn in place of a sphere, or NO_HULL
    float flash; // white light that a hull gives off
};

// One triangle of a hull.
struct Facet {
    vec3 corners[3];
    vec3 neighbours[3]; // the normal of the facet beyond the edge that faces each corner
    vec3 normal;
    vec3 color;
    uint is_livery;
    float glow;
};
// end shared with Rust

layout(constant_id = 0) const bool ORTHOGRAPHIC = false;
layout(constant_id = 4) const bool HAS_WEATHER = false; // sunlight or clouds

layout(push_constant, scalar) uniform Push { SceneryParams scenery; };
layout(binding = 0, scalar) uniform Camera { CameraParams camera; };
layout(binding = 1, scalar) uniform Solids { Solid solids[SOLIDS_PER_DRAW]; };

// The offset from the eye that is one metre deep and lands on `ndc`. Vulkan's y points down.
vec3 ray_through(vec2 ndc) {
    return camera.forward + camera.right * ndc.x * camera.half_extent.x - camera.up * ndc.y * camera.half_extent.y;
}

// Where such a ray starts, relative to the eye, and how far it goes for each metre of depth.
vec3 start_of(vec3 ray) { return ORTHOGRAPHIC ? ray - camera.forward : vec3(0); }
vec3 slope_of(vec3 ray) { return ORTHOGRAPHIC ? camera.forward : ray; }

// What the depth buffer holds. Both forms put the precision of a float where it is needed.
float stored_depth(float depth) { return min(ORTHOGRAPHIC ? depth / FAR : NEAR / depth, 1.0); }

vec4 to_clip(vec3 offset) {
    vec2 across = vec2(dot(offset, camera.right), -dot(offset, camera.up)) / camera.half_extent;
    float depth = dot(offset, camera.forward);
    return ORTHOGRAPHIC ? vec4(across, depth / FAR, 1) : vec4(across, NEAR, depth);
}

// A corner of the screen or of a quad, for a strip of four vertices.
vec2 corner_of(int vertex) { return 2.0 * vec2(vertex & 1, vertex >> 1) - 1.0; }

// Fog turns solids to the colour of the horizon, where it turns beams to black.
vec3 fogged(vec3 color, float depth) { return mix(scenery.horizon, color, fog_transmission(camera.fog, depth)); }
