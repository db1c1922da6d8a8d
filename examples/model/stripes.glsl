#version 450
// Bands of matte paint, over whatever the model's material is.
#include <sinter/surface.glsl>

uniform Params {
    vec3  color;    // @default 0.9 0.45 0.01 @color
    float spacing;  // @default 0.4 @range 0.001 100
};

void surface(inout Surface s) {
    float band = abs(fract((s.localPosition.x + s.localPosition.y) / spacing) - 0.5);
    float paint = smoothstep(0.33, 0.35, band);
    s.baseColor = mix(s.baseColor, color, paint);
    s.metallic = mix(s.metallic, 0.0, paint);
    s.roughness = mix(s.roughness, 0.8, paint);
}
