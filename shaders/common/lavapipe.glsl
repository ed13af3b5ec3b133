// A driver workaround. Where a branch depends on nothing but uniforms, lavapipe 22.3 compiles the
// shader again for each value, and crashes if they are push constants or lie in a fourth uniform
// buffer. Adding a zero that the compiler cannot see through keeps it from trying.
#define UNFOLDED_IN_COMPUTE(value) ((value) + gl_WorkGroupID.z)
#define UNFOLDED_IN_VERTEX(value) ((value) + uint(gl_VertexIndex) / 4)
