#version 450
// Layer: a glow along the silhouette, to mark a selection or suggest fuzz.
#include <sinter/surface.glsl>

uniform Params {
    vec3  color;     // @default 0.3 0.6 1 @color
    float strength;  // @default 1 @range 0 1000
    float power;     // @default 3 @range 0.1 32
};

void finish(Surface s, inout vec3 light) {
    light += color * strength * pow(max(1.0 - abs(dot(s.normal, s.view)), 1e-4), power);
}
