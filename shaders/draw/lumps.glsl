// A pattern of round lumps that fills space, and repeats after SMOKE_PERIOD. It is Steven Worley's cellular noise (1996), made smooth.

// Each corner of a grid has a centre near it. This gives the offset from the nearest, and the square of that distance.
vec4 lumps_at(vec3 place) {
    vec3 cell = floor(place), within = place - cell;
    vec4 sum = vec4(0);
    float weights = 0.0;
    for (uint nth = 0; nth < 8; nth++) {
        uvec3 corner = uvec3(nth, nth >> 1, nth >> 2) & 1;
        uvec3 key = (uvec3(ivec3(cell)) + corner) % SMOKE_PERIOD;
        vec3 offset = within - vec3(corner) - 0.7 * (unpackUnorm4x8(hash(key.x | key.y << 8 | key.z << 16)).xyz - 0.5);

        // A corner has no say outside its own eight cells, so no seam shows between them.
        vec3 nearness = 1.0 - abs(within - vec3(corner));
        float squared = dot(offset, offset), weight = nearness.x * nearness.y * nearness.z * exp2(-9.0 * squared);
        sum += weight * vec4(offset, squared);
        weights += weight;
    }
    return sum / weights;
}

// Lumps of about this `size`, with smaller ones on them. As the size grows, small ones merge into large. None is
// finer than a few times `pixel`.
vec4 lumps_of_size(vec3 place, float size, float pixel) {
    float level = clamp(-log2(size), 0.0, 14.0), part = fract(level), scale = exp2(floor(level));
    vec3 weights = vec3(1.0 - part, 0.6 + 0.4 * part, 0.6 * part);
    weights *= clamp(1.0 / (pixel * scale * vec3(2, 4, 8)) - 0.5, 0.0, 1.0) / length(weights);
    vec4 mean = vec4(0, 0, 0, 0.29);
    return mat3x4(lumps_at(place * scale) - mean, lumps_at(place * scale * 2.0) - mean, lumps_at(place * scale * 4.0) - mean) * weights;
}
