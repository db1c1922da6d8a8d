#version 450
// Growth rings around a slightly tilted trunk.
#include <sinter/surface.glsl>
#include <sinter/normal_map.glsl>

uniform Params {
    vec3  early;  // @default 0.46 0.21 0.07 @color
    float rings;  // @default 6 @range 0 100
    vec3  late;   // @default 0.16 0.055 0.018 @color
};

float valueNoise(vec3 p);

void surface(inout Surface s) {
    vec3 p = s.localPosition;
    float age = rings * (length(p.yz + vec2(0.35, -0.3) + 0.16 * p.x) + 0.22 * valueNoise(p * vec3(0.7, 2.0, 2.0)));
    float ring = smoothstep(0.2, 0.85, fract(age)) * (1.0 - smoothstep(0.85, 1.0, fract(age)));
    float fibre = valueNoise(p * vec3(2.5, 45.0, 45.0));
    s.baseColor = mix(early, late, 0.65 * ring + 0.35 * fibre);
    s.metallic = 0.0;
    s.roughness = 0.5 + 0.2 * fibre;
    s.normal = bumpNormal(s, s.normal, -0.002 * fibre);
}
