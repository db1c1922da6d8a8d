#version 450
// Layer: a glTF metallic-roughness material. Each value is multiplied by its
// map. It replaces what is under it, so it goes first.
#include <sinter/surface.glsl>
#include <sinter/cover.glsl>
#include <sinter/unit.glsl>
#include <sinter/normal_map.glsl>

uniform Params {
    vec3  baseColor;          // @default 1 1 1 @color
    float alpha;              // @default 1 @range 0 1
    vec3  emissive;           // @default 0 0 0 @color @factor emissiveMap
    float metallic;           // @default 0 @range 0 1 @factor metallicRoughnessMap
    vec2  uvScale;            // @default 1 1
    vec2  uvOffset;           // @default 0 0
    float roughness;          // @default 0.5 @range 0 1 @factor metallicRoughnessMap
    float normalScale;        // @default 1 @range -8 8
    float occlusionStrength;  // @default 1 @range 0 1
};
uniform sampler2D baseColorMap;          // @default white @color
uniform sampler2D metallicRoughnessMap;  // @default white
uniform sampler2D normalMap;             // @default flat-normal
uniform sampler2D occlusionMap;          // @default white
uniform sampler2D emissiveMap;           // @default white @color

void surface(inout Surface s) {
    vec2 uv = s.uv * uvScale + uvOffset;
    vec4 base = texture(baseColorMap, uv);
    vec4 finish = texture(metallicRoughnessMap, uv);
    coverExtensions(s, 1.0);
    s.baseColor = baseColor * base.rgb;
    s.alpha = alpha * base.a;
    s.roughness = roughness * finish.g;
    s.metallic = metallic * finish.b;
    s.occlusion = mix(1.0, texture(occlusionMap, uv).r, occlusionStrength);
    s.emissive = emissive * texture(emissiveMap, uv).rgb;
    vec3 n = unpackNormal(texture(normalMap, uv).rgb, normalScale);
    // Mirroring a relief turns its slopes round too.
    n.xy = mix(n.xy, -n.xy, lessThan(uvScale, vec2(0.0)));
    s.normal = sinterUnit(mat3(s.tangent, s.bitangent, s.geometricNormal) * n, s.geometricNormal);
}
