// What a light is worth to a frame: bright, and near to any of its views, is best.

float worth_of(Light light) {
    float range = 3e38;
    for (uint i = 0; i < unfixed(frame.view_count); i++) range = min(range, distance(light.position_radius.xyz, frame.views[i].eye));
    return brightest(light.intensity.rgb) / (range + 10.0);
}
