// What a fragment shader adds to the light image. A pixel that is hidden or dark is not blended, which saves reading it and writing it.
layout(location = 0) out vec4 added;

void add_light(vec3 light) {
    if (light == vec3(0)) discard;
    added = vec4(light, 0);
}
