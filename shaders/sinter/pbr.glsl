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
    float metallic;           // @default 0 @range 0 1 @factor metallicMap metallicRoughnessMap
    vec2  uvScale;            // @default 1 1
    vec2  uvOffset;           // @default 0 0
    float roughness;          // @default 0.5 @range 0 1 @factor roughnessMap metallicRoughnessMap
    float normalScale;        // @default 1 @range -8 8
    float occlusionStrength;  // @default 1 @range 0 1
};
uniform sampler2D baseColorMap;          // @default white @color
uniform sampler2D metallicRoughnessMap;  // @default white
uniform sampler2D normalMap;             // @default flat-normal
uniform sampler2D occlusionMap;          // @default white
uniform sampler2D emissiveMap;           // @default white @color
// Each of these stands in place of its channel of metallicRoughnessMap.
uniform sampler2D roughnessMap;          // @default white
uniform sampler2D metallicMap;           // @default white

// Constants are folded away, so a material pays only for what it uses.
layout(constant_id = 0) const bool useRoughnessMap = false;  // @enabled_by roughnessMap
layout(constant_id = 1) const bool useMetallicMap = false;   // @enabled_by metallicMap
// Channels run from 0 for red to 3 for alpha. -1 is red in a map of its own, and else glTF's.
layout(constant_id = 2) const int roughnessChannel = -1;  // @range -1 3
layout(constant_id = 3) const int metallicChannel = -1;   // @range -1 3
layout(constant_id = 4) const int occlusionChannel = 0;   // @range 0 3
// The map holds smoothness, or gloss: one less the roughness.
layout(constant_id = 5) const bool smoothness = false;
// The normal map's green points down the image.
layout(constant_id = 6) const bool directXNormals = false;

const int ROUGHNESS_AT = roughnessChannel >= 0 ? roughnessChannel : useRoughnessMap ? 0 : 1;
const int METALLIC_AT = metallicChannel >= 0 ? metallicChannel : useMetallicMap ? 0 : 2;

void surface(inout Surface s) {
    vec2 uv = s.uv * uvScale + uvOffset;
    vec4 base = texture(baseColorMap, uv);
    vec4 finish = vec4(1.0);
    if (!useRoughnessMap || !useMetallicMap) finish = texture(metallicRoughnessMap, uv);
    float rough = finish[ROUGHNESS_AT];
    float metal = finish[METALLIC_AT];
    if (useRoughnessMap) rough = texture(roughnessMap, uv)[ROUGHNESS_AT];
    if (useMetallicMap) metal = texture(metallicMap, uv)[METALLIC_AT];
    if (smoothness) rough = 1.0 - rough;
    coverExtensions(s, 1.0);
    s.baseColor = baseColor * base.rgb;
    s.alpha = alpha * base.a;
    s.roughness = roughness * rough;
    s.metallic = metallic * metal;
    s.occlusion = mix(1.0, texture(occlusionMap, uv)[occlusionChannel], occlusionStrength);
    s.emissive = emissive * texture(emissiveMap, uv).rgb;
    vec3 n = unpackNormal(texture(normalMap, uv).rgb, normalScale);
    if (directXNormals) n.y = -n.y;
    // Mirroring a relief turns its slopes round too.
    n.xy = mix(n.xy, -n.xy, lessThan(uvScale, vec2(0.0)));
    s.normal = sinterUnit(mat3(s.tangent, s.bitangent, s.geometricNormal) * n, s.geometricNormal);
}
