// What a trail's two shaders share.

// No trail is drawn with a smaller radius, in pixels. At this one its rows of pixels sum to the same light wherever it
// lies between them. At the 1.5 of a beam they would vary by 4% each way.
const float LEAST_RADIUS = 1.85;
