#version 450
// Shade on a plinth's top, where what stands on it hides the room.
#include <sinter/surface.glsl>

void surface(inout Surface s) {
    float shade = smoothstep(0.5, 0.9, s.geometricNormal.y) * (1.0 - smoothstep(0.0, 1.0, length(s.localPosition.xz)));
    s.occlusion = 1.0 - 0.85 * shade;
}
