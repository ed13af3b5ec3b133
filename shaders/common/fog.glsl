// The share of light that gets through fog. One expression serves the three kinds: fog.xy is the
// linear ramp, z the exponential's density and w the squared exponential's.
float fog_transmission(vec4 fog, float depth) {
    float ramp = clamp(fog.x * depth + fog.y, 0.0, 1.0);
    return ramp * exp(-depth * (fog.z + fog.w * fog.w * depth));
}
