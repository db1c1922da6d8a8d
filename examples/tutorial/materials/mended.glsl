#version 450
// Seams of gold, as if the object had been broken and mended.
#include <sinter/surface.glsl>

uniform Params {
    vec3  color;   // @default #ffc356 @color
    float width;   // @default 0.04 @range 0 0.3
    float pieces;  // @default 2 @range 0.5 10
};

vec3 voronoi(vec3 p);  // @library sinter/noise

void surface(inout Surface s) {
    // A seam runs where the two nearest of some scattered points are equally far.
    vec3 nearest = voronoi(s.localPosition * pieces);
    float fromSeam = nearest.y - nearest.x;
    float seam = 1.0 - smoothstep(width - 0.01, width, fromSeam);

    s.baseColor = mix(s.baseColor, color, seam);
    s.metallic = mix(s.metallic, 1.0, seam);
    s.roughness = mix(s.roughness, 0.35, seam);
}
