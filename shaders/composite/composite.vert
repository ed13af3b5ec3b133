#version 450
// A quad that covers the viewport. The usual single triangle would be clipped, and with multiview
// lavapipe 22.3 draws a clipped triangle into the first layer only.

void main() { gl_Position = vec4(2 * ivec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) - 1, 0, 1); }
