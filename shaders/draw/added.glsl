// What a fragment shader adds to the light image; alpha is for matter. A pixel that is hidden or dark is not blended, which saves reading and writing it.
layout(location = 0) out vec4 added;

void add_light(vec4 light) {
    if (light == vec4(0)) discard;
    added = light;
}
