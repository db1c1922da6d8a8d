#version 450
// Layer: makes what is under it glass, which refracts the scene behind it. That
// gives the tint, the roughness and the bumps. It needs no blending.
#include <sinter/scene.glsl>

uniform Params {
    vec3  attenuationColor;     // @default 1 1 1 @color
    float attenuationDistance;  // @default 1 @range 0 1000000
    float amount;               // @default 1 @range 0 1
    float ior;                  // @default 1.5 @range 1 4
    float thickness;            // @default 0.5 @range 0 1000
    float dispersion;           // @default 0 @range 0 20
};
uniform sampler2D thicknessMap;  // @default white

void surface(inout Surface s) {
    s.transmission = mix(s.transmission, 1.0, amount);
    s.ior = ior;
    s.thickness = thickness * texture(thicknessMap, s.uv).g;
    s.attenuationColor = attenuationColor;
    s.attenuationDistance = attenuationDistance;
    s.dispersion = dispersion;
    s.transmitted = refractedScene(s);
}
