// All weapons' impacts share one table.
#include "../common/impact.glsl"
#include "pool.glsl"

layout(binding = 10) buffer Impacts { ImpactState impacts[]; };

float rank_of_impact(uint key) { return random(key, 6); }
