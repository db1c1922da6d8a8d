// Every hook of sinter/unlit.
#version 450
#include <sinter/surface.glsl>

float height;  // @varying

void displace(inout Vertex v) { v.position += v.normal; }
void interpolate(Vertex v) { height = v.position.y; }
void cutout(Surface s, inout bool cut) { cut = s.uv.x > 0.5; }
void surface(inout Surface s) { s.baseColor *= height; }
void finish(Surface s, inout vec3 color) { color *= s.alpha; }
