#version 450
// Darkens the inside of a shell, which the room hardly reaches.
#include <sinter/surface.glsl>

uniform Params {
    float light;  // @default 0.3 @range 0 1
};

void surface(inout Surface s) {
    s.occlusion *= s.frontFacing ? 1.0 : light;
}
