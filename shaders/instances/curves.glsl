// Colour and width over a beam's life, and along its trail. A curve is straight between its points.

// The point before `t`, which runs from 0 to 1, and how far on toward the next one it is.
uint point_before(float t, uint points, out float blend) {
    float place = clamp(t, 0.0, 1.0) * float(points - 1);
    uint before = min(uint(place), CURVE_POINTS - 2);
    blend = place - float(before);
    return before;
}

// Each leaves `factor` alone if the weapon has no such curve.
void color_at(uint curve, float t, inout vec3 factor) {
    if (curves[curve].color_points == 0) return;
    float blend;
    uint i = point_before(t, curves[curve].color_points, blend);
    factor = mix(curves[curve].colors[i], curves[curve].colors[i + 1], blend);
}

void width_at(uint curve, float t, inout float factor) {
    if (curves[curve].width_points == 0) return;
    float blend;
    uint i = point_before(t, curves[curve].width_points, blend);
    factor = mix(curves[curve].widths[i], curves[curve].widths[i + 1], blend);
}

// Each weapon has two.
uint over_life(uint weapon) { return 2 * weapon; }
uint along_trail(uint weapon) { return 2 * weapon + 1; }
