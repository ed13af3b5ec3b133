// Leaves out what no view can see.

// A bit for each of a view's four sides that a thing `size` metres across lies wholly beyond.
uint sides_beyond(uint i, vec3 position, float size) {
    vec4 offset = vec4(position - views[i].eye, 1);
    float pixel = views[i].pixel * (views[i].orthographic != 0 ? 1.0 : dot(offset.xyz, views[i].forward));
    // A thin thing is drawn wider than it is.
    float radius = size / 2.0 + THINNEST * max(pixel, 0.0);
    vec4 inside = offset * mat4(views[i].sides[0], views[i].sides[1], views[i].sides[2], views[i].sides[3]);
    uvec4 bits = uvec4(lessThan(inside, vec4(-radius))) * uvec4(1, 2, 4, 8);
    return bits.x | bits.y | bits.z | bits.w;
}

bool is_in_any_view(vec3 position, vec2 size) {
    bool seen = false;
    for (uint i = 0; i < VIEWS; i++) seen = seen || sides_beyond(i, position, size.x + size.y) == 0;
    return seen;
}
