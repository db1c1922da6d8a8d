#version 450
#include <sinter/surface.glsl>

uniform Params { float steepness; };

float mask(Surface s) { return 0.5 + s.position.y * steepness; }
