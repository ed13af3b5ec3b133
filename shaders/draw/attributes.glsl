// One beam, per instance. There is no vertex buffer for the corners: they come from gl_VertexIndex.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 velocity; // only its direction is kept
layout(location = 2) in vec2 size;     // width, and length from tip to tip
layout(location = 3) in vec4 color;    // rgb, and the white of the core
