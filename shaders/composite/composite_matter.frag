#version 450
// The composite of a frame with matter, which is drawn once for each sample. docs/matter.md explains the sum.
#include "composite.glsl"

void main() {
    gl_SampleMask[0] = int(composite.sample_mask);
    vec4 matter = light_in(gl_ViewIndex + composite.to_matter);

    // (1 - e^-tau) / tau. For a small tau that cancels, so its series takes over.
    float tau = matter.a, escaping = tau < 0.03 ? 1.0 - tau * (0.5 - tau / 6.0) : (1.0 - exp(-tau)) / tau;
    blend(matter.rgb * escaping + light_in(gl_ViewIndex).rgb, min(tau * escaping, 1.0));
}
