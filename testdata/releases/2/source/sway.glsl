#version 450
#include <sinter/surface.glsl>

layout(location = 15) in float shrink;  // @default 0.75 @semantic SHRINK

void displace(inout Vertex v) { v.position *= shrink; }
