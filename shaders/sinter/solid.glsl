#version 450
// Layer: one colour and finish all over. It is sinter/pbr without the five
// texture lookups, and like it goes first.
#include <sinter/surface.glsl>
#include <sinter/cover.glsl>

uniform Params {
    vec3  baseColor;  // @default 1 1 1 @color
    float alpha;      // @default 1 @range 0 1
    vec3  emissive;   // @default 0 0 0 @color
    float metallic;   // @default 0 @range 0 1
    float roughness;  // @default 0.5 @range 0 1
};

void surface(inout Surface s) {
    s.baseColor = baseColor;
    s.alpha = alpha;
    s.emissive = emissive;
    s.metallic = metallic;
    s.roughness = roughness;
    coverExtensions(s, 1.0);
}
