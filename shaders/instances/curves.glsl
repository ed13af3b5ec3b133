// Colour and width over a beam's life, and along its trail. A curve is straight between its points.

// The point before `t`, which runs from 0 to 1, and how far on toward the next one it is.
uint point_before(float t, uint points, out float blend) {
    float place = clamp(t, 0.0, 1.0) * float(points - 1);
    uint before = min(uint(place), CURVE_POINTS - 2);
    blend = place - float(before);
    return before;
}

// Each weapon has two.
const uint OVER_LIFE = 0, ALONG_TRAIL = 1;

bool has_curve(uint weapon, uint curve) {
    return looks[weapon].curves[curve].color_points + looks[weapon].curves[curve].width_points > 0;
}

// Each leaves `factor` alone if the weapon has no such curve.
void color_at(uint weapon, uint curve, float t, inout vec3 factor) {
    uint points = looks[weapon].curves[curve].color_points;
    if (points == 0) return;
    float blend;
    uint i = point_before(t, points, blend);
    factor = mix(looks[weapon].curves[curve].colors[i], looks[weapon].curves[curve].colors[i + 1], blend);
}

void width_at(uint weapon, uint curve, float t, inout float factor) {
    uint points = looks[weapon].curves[curve].width_points;
    if (points == 0) return;
    float blend;
    uint i = point_before(t, points, blend);
    factor = mix(looks[weapon].curves[curve].widths[i], looks[weapon].curves[curve].widths[i + 1], blend);
}
