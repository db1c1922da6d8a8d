#version 450
// Layer: snow on whatever faces the sky, the bumps of lower layers included.
// Needs sinter/noise.
#include <sinter/surface.glsl>
#include <sinter/cover.glsl>
#include <sinter/normal_map.glsl>

uniform Params {
    vec3  color;      // @default 0.86 0.9 0.95 @color
    float amount;     // @default 0.5 @range 0 1
    vec3  direction;  // @default 0 1 0
    float scale;      // @default 5 @range 0 1000
};

float fbmOctaves(vec3 p, int octaves);  // @library sinter/noise

void surface(inout Surface s) {
    float drift = fbmOctaves(s.localPosition * scale, 4);
    vec3 from = direction * inversesqrt(max(dot(direction, direction), 1e-12));
    float facing = dot(mix(s.geometricNormal, s.normal, 0.4), from);
    float depth = facing + 0.8 * (drift - 0.5) - mix(1.4, -0.6, amount);
    float cover = smoothstep(0.0, 0.1, depth);

    s.baseColor = mix(s.baseColor, color, cover);
    s.metallic *= 1.0 - cover;
    s.roughness = mix(s.roughness, 0.7, cover);
    s.occlusion = mix(s.occlusion, 1.0, cover);
    s.clearcoat *= 1.0 - cover;
    s.emissive *= 1.0 - cover;
    coverExtensions(s, cover);
    // Deep snow buries the bumps under it, and has a rounded rim of its own.
    float deep = smoothstep(0.0, 0.3, depth);
    float height = (0.06 * deep + 0.09 * drift * cover) / max(scale, 1e-3);
    s.normal = bumpNormal(s, mix(s.normal, s.geometricNormal, deep), height);
}
