// As in classic.vert.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 velocity;
layout(location = 2) in vec2 size;
layout(location = 3) in vec4 color;
