#version 450
#include <sinter/surface.glsl>
// Show only the left, fully opaque frame of a two-frame sheet.
void moveUV(inout Surface s) { s.uv.x = 0.05 + 0.4 * fract(s.uv.x); }
