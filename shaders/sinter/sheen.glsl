#version 450
// Layer: the soft shine of velvet and dust. It changes each light's result, so it
// lies over any lighting model, and over all the other layers.
#include <sinter/lighting.glsl>
#include <sinter/fibres.glsl>
#include <sinter/unit.glsl>

uniform Params {
    vec3  color;      // @default 1 1 1 @color
    float roughness;  // @default 0.5 @range 0 1
};

// The environment has no chained hook. Its sheen is added as emission, and
// occlusion takes as much from what is under it.
void surface(inout Surface s) {
    vec3 n = sinterUnit(s.normal, s.geometricNormal);
    float albedo = sinterSheenAlbedo(dot(n, s.view), roughness);
    s.emissive += color * albedo * s.occlusion * environmentSpecular(reflect(-s.view, n), sinterSheenBlur(roughness));
    s.occlusion *= 1.0 - sinterSheenStrength(color) * albedo;
}

void adjustLight(Surface s, Light light, inout vec3 reflected) {
    reflected *= sinterUnderSheen(s.normal, s.view, light.direction, color, roughness);
    reflected += color * sinterSheen(s.normal, s.view, light.direction, roughness) * light.color * light.shadow;
}
