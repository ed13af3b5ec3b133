// The camera. Positions are taken relative to the eye before they are projected, which keeps them
// precise far from the origin. A `depth` is a distance in metres from the eye, along `forward`.
#ifndef VIEW_GLSL
#define VIEW_GLSL
#extension GL_EXT_scalar_block_layout : require

// begin shared with Rust
struct ViewParams {
    mat4 offset_to_clip; // from an offset from the eye. In perspective, w is the depth.
    vec3 eye;
    float near;      // the depth at which rays start: 0, or an orthographic view's near plane
    vec3 quads_eye;  // the eye that quads are built for, as an offset: zero, unless it is frozen for study
    float pixel;     // the size of one, at a depth of 1
    vec3 right;
    vec3 up;
    vec3 forward;
    vec3 quads_forward;
    uint orthographic;
    uint layer;      // of the host's attachments, with multiview
    uint nth_sample; // of the host's depth buffer, that matter is drawn against
    uvec2 corner;    // the host's pixel at which this view's light starts
    vec2 viewport;
    vec2 clip_depths;   // between which quads are drawn
    float focal_length; // the most pixels across or down that a metre covers, straight ahead at a depth of 1
    vec4 fog;
    mat3 ndc_to_ray;
    vec4 sides[4];  // the planes that bound the view, facing in
    vec4 depth_row; // takes (x, y, depth buffer, 1) to 1 / depth, or in an orthographic view to depth
};
// end shared with Rust

layout(binding = 0, scalar) uniform View { ViewParams view; };

// Lavapipe 22.3 compiles a shader anew in each frame, and leaks it, if a branch depends only on uniforms at fixed
// places. This gives a uniform back as it is, but by way of a place that is not fixed. A side's normal is 1 long.
uint unfixed(uint value) { return value + uint(view.sides[view.orthographic].x > 2.0); }

bool is_orthographic() { return unfixed(view.orthographic) != 0; }
float depth_of(vec3 offset) { return dot(offset, view.forward); }
vec4 to_clip(vec3 offset) { return view.offset_to_clip * vec4(offset, 1); }
vec2 to_pixels(vec4 clip) { return (clip.xy / clip.w * 0.5 + 0.5) * view.viewport; }

// The size of a pixel at this depth.
float pixel_at(float depth) { return view.pixel * (is_orthographic() ? 1.0 : depth); }

// The eye that builds the quad at this offset. An orthographic view has none, so one is put straight
// in front of the quad, so far off that its rays are parallel.
vec3 eye_for(vec3 offset) { return is_orthographic() ? offset - view.quads_forward * 1e9 : view.quads_eye; }

// An instance's velocity is at least 1 long, or else zero, and then the nudge gives it a direction.
vec3 axis_of(vec3 velocity) { return normalize(velocity + 1e-9 * view.up); }

// The corner of a four-vertex triangle strip: each coordinate is 0 or 1.
vec2 strip_corner(int vertex) { return vec2(vertex & 1, vertex >> 1); }

// No beam is drawn narrower than this, in pixels. With 2, its light would vary by 20% as it moves.
const float THINNEST = 3.0;

#endif
