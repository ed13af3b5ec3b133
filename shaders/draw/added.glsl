// What a fragment shader adds to the light image: light, and for matter an optical depth.
layout(location = 0) out vec4 added;

// A pixel that is hidden or dark is not blended, which saves reading it and writing it.
void add_light(vec4 light) {
    if (light == vec4(0)) discard;
    added = light;
}

void add_light(vec3 light) { add_light(vec4(light, 0)); }
