// How solids are lit: by the sky, by the sun, and by the beams and impacts that the library picks.

// As `Instances::lights` documents it.
struct Light {
    vec3 position;
    float radius;
    vec3 intensity;
};
layout(binding = 2, std140) uniform Lights { uint light_count; Light lights[8]; };

layout(constant_id = 3) const bool HAS_LIGHTS = true;

vec3 skylight(vec3 normal) { return 0.03 + scenery.zenith + scenery.horizon * (1.0 - abs(normal.y)); }
vec3 sunlight(vec3 normal) { return HAS_WEATHER ? scenery.sunlight * max(dot(normal, scenery.to_sun), 0.0) : vec3(0); }

// What the point `offset` from the eye sends back of the lights. It scatters the share `matte`, and
// mirrors `gloss` into a blurred highlight. Nothing casts a shadow.
vec3 beam_light(vec3 offset, vec3 normal, vec3 direction, vec3 matte, float gloss) {
    if (!HAS_LIGHTS) return vec3(0);
    vec3 mirrored = reflect(direction, normal), sum = vec3(0);
    for (uint i = 0; i < lights.length(); i++) {
        vec3 way = lights[i].position - camera.eye - offset;
        float nearness = inversesqrt(dot(way, way) + lights[i].radius * lights[i].radius);
        float blur = 1.0 + 30.0 * (1.0 - dot(way, mirrored) * nearness);
        float received = max(dot(way, normal), 0.0) * nearness * nearness * nearness;
        sum += lights[i].intensity * received * (matte + gloss / (blur * blur));
    }
    return min(sum, 1e3);
}
