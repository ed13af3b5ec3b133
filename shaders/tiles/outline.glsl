// Six sides round a splat's light: a box, and a slanting strip through its middle. All are in pixels.
struct Outline {
    vec2 centre;
    vec2 reach;  // of the box, each way
    float lean;  // how far right the strip goes with each row
    float width; // from its middle to each side, along a row
};
