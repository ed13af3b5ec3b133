// A beam's coat, in the variants of a shader that draw matter or textures.
#include "../common/coat.glsl"
#include "material.glsl"

// Which of its two kinds of texture the material has.
layout(constant_id = 3) const bool ONE_TEXTURE = false;
layout(constant_id = 9) const bool TEXTURE_ARRAY = false;
const bool TEXTURED = ONE_TEXTURE || TEXTURE_ARRAY;

layout(binding = 17) readonly buffer Coats { uint coats[]; };

Coat coat_of(uint index) { return unpack_coat(MATTER || TEXTURE_ARRAY ? coats[index] * material.has_coats : 0); }
bool has_texture(Coat coat) { return ONE_TEXTURE || TEXTURE_ARRAY && coat.layer != NO_TEXTURE; }

// Only matter has an optical depth. Saying so lets a driver leave that channel out.
vec4 as_drawn(vec4 light) { return vec4(light.rgb, MATTER ? light.a : 0.0); }
