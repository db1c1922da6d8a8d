#version 450
// Layer: a material of a glTF file, with its extensions. Each value is multiplied
// by its map. It replaces what is under it, so it goes first.
//
// Each map and each feature is behind a constant that @enabled_by turns on, so a
// material has only the textures and the code of the parameters that it sets.
#include <sinter/surface.glsl>
#include <sinter/angle.glsl>
#include <sinter/normal_map.glsl>
#include <sinter/opacity.glsl>
#include <sinter/scene.glsl>
#include <sinter/unit.glsl>

// @group Base
uniform Base {
    vec3  baseColor;          // @default 1 1 1 @color
    float alpha;              // @default 1 @range 0 1
    vec3  emissive;           // @default 0 0 0 @color @factor emissiveMap
    float emissiveStrength;   // @default 1 @min 0
    float metallic;           // @default 1 @range 0 1
    float roughness;          // @default 1 @range 0 1
    float normalScale;        // @default 1
    float occlusionStrength;  // @default 1 @range 0 1
};
// @group Base
uniform Mask {
    float alphaCutoff;  // @default 0.5 @min 0
};
// @group Specular
uniform Specular {
    vec3  specularColor;  // @default 1 1 1 @color
    float specular;       // @default 1 @range 0 1
    float ior;            // @default 1.5 @min 1
    float glossiness;     // @default 1 @range 0 1
};
// @group Clear coat
uniform Clearcoat {
    float clearcoat;             // @default 0 @range 0 1 @factor clearcoatMap
    float clearcoatRoughness;    // @default 0 @range 0 1 @factor clearcoatRoughnessMap
    float clearcoatNormalScale;  // @default 1
};
// @group Sheen
uniform Sheen {
    vec3  sheenColor;      // @default 0 0 0 @color @factor sheenColorMap
    float sheenRoughness;  // @default 0 @range 0 1 @factor sheenRoughnessMap
};
// @group Transmission
uniform Transmission {
    vec3  attenuationColor;     // @default 1 1 1 @color
    float attenuationDistance;  // in world units; 0 for none. @default 0 @min 0
    float transmission;         // @default 0 @range 0 1 @factor transmissionMap
    float thickness;            // in the mesh's units. @default 0 @min 0 @factor thicknessMap
    float dispersion;           // @default 0 @min 0
};
// @group Iridescence
uniform Iridescence {
    float iridescence;              // @default 0 @range 0 1 @factor iridescenceMap
    float iridescenceIor;           // @default 1.3 @min 1
    float iridescenceThickness;     // in nanometres. @default 400 @min 0
    float iridescenceThicknessMin;  // where its map is 0. @default 100 @min 0
};
// @group Anisotropy
uniform Anisotropy {
    float anisotropy;          // @default 0 @range 0 1 @factor anisotropyMap
    float anisotropyRotation;  // in radians. @default 0
};

// As in KHR_texture_transform: scale, then rotate, then move.
struct MapTransform {
    vec2  offset;    // @default 0 0
    vec2  scale;     // @default 1 1
    float rotation;  // in radians. @default 0
};
// @group Transforms
uniform Transforms {
    MapTransform baseColorTransform;
    MapTransform metallicRoughnessTransform;
    MapTransform normalTransform;
    MapTransform occlusionTransform;
    MapTransform emissiveTransform;
    MapTransform specularTransform;
    MapTransform specularColorTransform;
    MapTransform specularGlossinessTransform;
    MapTransform clearcoatTransform;
    MapTransform clearcoatRoughnessTransform;
    MapTransform clearcoatNormalTransform;
    MapTransform sheenColorTransform;
    MapTransform sheenRoughnessTransform;
    MapTransform transmissionTransform;
    MapTransform thicknessTransform;
    MapTransform iridescenceTransform;
    MapTransform iridescenceThicknessTransform;
    MapTransform anisotropyTransform;
};

uniform sampler2D baseColorMap;             // @default white @color
uniform sampler2D metallicRoughnessMap;     // @default white
uniform sampler2D normalMap;                // @default flat-normal
uniform sampler2D occlusionMap;             // @default white
uniform sampler2D emissiveMap;              // @default white @color
uniform sampler2D specularMap;              // @default white
uniform sampler2D specularColorMap;         // @default white @color
uniform sampler2D specularGlossinessMap;    // @default white @color
uniform sampler2D clearcoatMap;             // @default white
uniform sampler2D clearcoatRoughnessMap;    // @default white
uniform sampler2D clearcoatNormalMap;       // @default flat-normal
uniform sampler2D sheenColorMap;            // @default white @color
uniform sampler2D sheenRoughnessMap;        // @default white
uniform sampler2D transmissionMap;          // @default white
uniform sampler2D thicknessMap;             // @default white
uniform sampler2D iridescenceMap;           // @default white
uniform sampler2D iridescenceThicknessMap;  // @default white
uniform sampler2D anisotropyMap;            // @default white

layout(constant_id = 0) const bool useAlphaCutoff = false;   // @enabled_by alphaCutoff
layout(constant_id = 1) const bool useTransforms = false;    // @enabled_by *Transform
layout(constant_id = 2) const bool useSpecular = false;      // @enabled_by specular specularMap specularColor specularColorMap ior
layout(constant_id = 3) const bool useGlossiness = false;    // @enabled_by glossiness specularGlossinessMap
layout(constant_id = 4) const bool useClearcoat = false;     // @enabled_by clearcoat*
layout(constant_id = 5) const bool useSheen = false;         // @enabled_by sheen*
layout(constant_id = 6) const bool useTransmission = false;  // @enabled_by transmission*
layout(constant_id = 7) const bool useVolume = false;        // @enabled_by thickness* attenuation*
layout(constant_id = 8) const bool useDispersion = false;    // @enabled_by dispersion
layout(constant_id = 9) const bool useIridescence = false;   // @enabled_by iridescence*
layout(constant_id = 10) const bool useAnisotropy = false;   // @enabled_by anisotropy*
layout(constant_id = 11) const bool useVertexColor = true;
layout(constant_id = 12) const bool unlit = false;
// For a mesh without tangents, whose normal map is on the second UV set.
layout(constant_id = 13) const bool tangentsFromUV1 = false;

layout(constant_id = 14) const bool useBaseColorMap = false;             // @enabled_by baseColorMap
layout(constant_id = 15) const bool useMetallicRoughnessMap = false;     // @enabled_by metallicRoughnessMap
layout(constant_id = 16) const bool useNormalMap = false;                // @enabled_by normalMap
layout(constant_id = 17) const bool useOcclusionMap = false;             // @enabled_by occlusionMap
layout(constant_id = 18) const bool useEmissiveMap = false;              // @enabled_by emissiveMap
layout(constant_id = 19) const bool useSpecularMap = false;              // @enabled_by specularMap
layout(constant_id = 20) const bool useSpecularColorMap = false;         // @enabled_by specularColorMap
layout(constant_id = 21) const bool useSpecularGlossinessMap = false;    // @enabled_by specularGlossinessMap
layout(constant_id = 22) const bool useClearcoatMap = false;             // @enabled_by clearcoatMap
layout(constant_id = 23) const bool useClearcoatRoughnessMap = false;    // @enabled_by clearcoatRoughnessMap
layout(constant_id = 24) const bool useClearcoatNormalMap = false;       // @enabled_by clearcoatNormalMap
layout(constant_id = 25) const bool useSheenColorMap = false;            // @enabled_by sheenColorMap
layout(constant_id = 26) const bool useSheenRoughnessMap = false;        // @enabled_by sheenRoughnessMap
layout(constant_id = 27) const bool useTransmissionMap = false;          // @enabled_by transmissionMap
layout(constant_id = 28) const bool useThicknessMap = false;             // @enabled_by thicknessMap
layout(constant_id = 29) const bool useIridescenceMap = false;           // @enabled_by iridescenceMap
layout(constant_id = 30) const bool useIridescenceThicknessMap = false;  // @enabled_by iridescenceThicknessMap
layout(constant_id = 31) const bool useAnisotropyMap = false;            // @enabled_by anisotropyMap

layout(constant_id = 32) const int baseColorUVSet = 0;             // @range 0 1
layout(constant_id = 33) const int metallicRoughnessUVSet = 0;     // @range 0 1
layout(constant_id = 34) const int normalUVSet = 0;                // @range 0 1
layout(constant_id = 35) const int occlusionUVSet = 0;             // @range 0 1
layout(constant_id = 36) const int emissiveUVSet = 0;              // @range 0 1
layout(constant_id = 37) const int specularUVSet = 0;              // @range 0 1
layout(constant_id = 38) const int specularColorUVSet = 0;         // @range 0 1
layout(constant_id = 39) const int specularGlossinessUVSet = 0;    // @range 0 1
layout(constant_id = 40) const int clearcoatUVSet = 0;             // @range 0 1
layout(constant_id = 41) const int clearcoatRoughnessUVSet = 0;    // @range 0 1
layout(constant_id = 42) const int clearcoatNormalUVSet = 0;       // @range 0 1
layout(constant_id = 43) const int sheenColorUVSet = 0;            // @range 0 1
layout(constant_id = 44) const int sheenRoughnessUVSet = 0;        // @range 0 1
layout(constant_id = 45) const int transmissionUVSet = 0;          // @range 0 1
layout(constant_id = 46) const int thicknessUVSet = 0;             // @range 0 1
layout(constant_id = 47) const int iridescenceUVSet = 0;           // @range 0 1
layout(constant_id = 48) const int iridescenceThicknessUVSet = 0;  // @range 0 1
layout(constant_id = 49) const int anisotropyUVSet = 0;            // @range 0 1

// worldScale is how long a unit of the mesh is in the world, across the surface.
float worldScale;  // @varying

// turned rotates from the first axis towards the second.
vec2 turned(vec2 v, float radians) {
    float angle = sinterAngle(0.0, radians);
    return v * cos(angle) + vec2(-v.y, v.x) * sin(angle);
}

// A texture's v points down, so glTF's anticlockwise is a negative angle.
vec2 transformed(vec2 uv, MapTransform t) {
    return turned(uv * t.scale, -t.rotation) + t.offset;
}

// These are macros so that constants fold away the sets and the transforms that no map uses.
#define UV_SET(map) (map##UVSet == 1 ? s.uv1 : s.uv)
#define UV(map) (useTransforms ? transformed(UV_SET(map), map##Transform) : UV_SET(map))
#define TEXEL(isUsed, map) (isUsed ? texture(map##Map, UV(map)) : vec4(1.0))

// tangentFrame leads from the space of the normal and anisotropy maps to the world.
// A transform moves where a map is read and leaves this alone, as in Khronos's renderer.
mat3 tangentFrame(Surface s) {
    vec3 n = s.geometricNormal;
    if (!tangentsFromUV1) {
        return mat3(s.tangent, s.bitangent, n);
    }
    vec3 dx = dFdx(s.position), dy = dFdy(s.position);
    vec2 uvDx = dFdx(s.uv1), uvDy = dFdy(s.uv1);
    // Seen from behind, all three directions are reversed.
    float turn = sign(uvDx.x * uvDy.y - uvDy.x * uvDx.y) * (s.frontFacing ? 1.0 : -1.0);
    vec3 alongU = (dx * uvDy.y - dy * uvDx.y) * turn;
    vec3 alongV = (dy * uvDx.x - dx * uvDy.x) * turn;
    vec3 t = sinterUnit(alongU - n * dot(n, alongU), s.tangent);
    vec3 b = cross(n, t);
    return mat3(t, dot(b, alongV) > 0.0 ? -b : b, n);
}

vec3 mappedNormal(mat3 axes, vec4 texel, float scale) {
    return sinterUnit(axes * unpackNormal(texel.rgb, scale), axes[2]);
}

void interpolate(Vertex v) {
    if (useVolume) {
        // Thickness is measured along the normal, which matters under an uneven scale.
        mat3 m = mat3(v.model);
        mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
        float volume = abs(dot(m[0], cofactors[0]));
        float area = length(v.normal * cofactors);
        worldScale = area > 0.0 ? volume / area : pow(volume, 1.0 / 3.0);
    }
}

void cutout(Surface s, inout bool cut) {
    if (useAlphaCutoff) {
        float opacity = alpha;
        if (useBaseColorMap) {
            opacity *= sampleOpacity(baseColorMap, UV(baseColor));
        }
        if (useVertexColor) {
            opacity *= s.vertexColor.a;
        }
        if (opacity < alphaCutoff) {
            cut = true;
        }
    }
}

void surface(inout Surface s) {
    vec4 base = TEXEL(useBaseColorMap, baseColor);
    if (useVertexColor) {
        base *= s.vertexColor;
    }
    s.baseColor = baseColor * base.rgb;
    s.alpha = alpha * base.a;
    vec4 metal = TEXEL(useMetallicRoughnessMap, metallicRoughness);
    s.roughness = roughness * metal.g;
    s.metallic = metallic * metal.b;
    s.occlusion = useOcclusionMap ? mix(1.0, texture(occlusionMap, UV(occlusion)).r, occlusionStrength) : 1.0;
    s.emissive = emissive * emissiveStrength * TEXEL(useEmissiveMap, emissive).rgb;
    mat3 axes = tangentFrame(s);
    s.normal = useNormalMap ? mappedNormal(axes, texture(normalMap, UV(normal)), normalScale) : s.geometricNormal;

    if (useSpecular) {
        s.specular = specular * TEXEL(useSpecularMap, specular).a;
        s.specularColor = specularColor * TEXEL(useSpecularColorMap, specularColor).rgb;
        s.ior = ior;
    }
    if (useGlossiness) {
        // Here the colour is the reflectance itself, and Surface's scales the 4% of the usual index.
        vec4 gloss = TEXEL(useSpecularGlossinessMap, specularGlossiness);
        s.specularColor = specularColor * gloss.rgb / 0.04;
        s.roughness *= 1.0 - glossiness * gloss.a;
    }
    if (useClearcoat) {
        s.clearcoat = clearcoat * TEXEL(useClearcoatMap, clearcoat).r;
        s.clearcoatRoughness = clearcoatRoughness * TEXEL(useClearcoatRoughnessMap, clearcoatRoughness).g;
        if (useClearcoatNormalMap) {
            s.clearcoatNormal = mappedNormal(axes, texture(clearcoatNormalMap, UV(clearcoatNormal)), clearcoatNormalScale);
        }
    }
    if (useSheen) {
        s.sheenColor = sheenColor * TEXEL(useSheenColorMap, sheenColor).rgb;
        s.sheenRoughness = sheenRoughness * TEXEL(useSheenRoughnessMap, sheenRoughness).a;
    }
    if (useIridescence) {
        s.iridescence = iridescence * TEXEL(useIridescenceMap, iridescence).r;
        s.iridescenceIor = iridescenceIor;
        s.iridescenceThickness = mix(iridescenceThicknessMin, iridescenceThickness, TEXEL(useIridescenceThicknessMap, iridescenceThickness).g);
    }
    if (useAnisotropy) {
        vec3 grain = useAnisotropyMap ? texture(anisotropyMap, UV(anisotropy)).rgb : vec3(1.0, 0.5, 1.0);
        s.anisotropy = anisotropy * grain.b;
        s.anisotropyDirection = sinterUnit(axes * vec3(turned(grain.rg * 2.0 - 1.0, anisotropyRotation), 0.0), axes[0]);
    }
    if (useVolume) {
        s.thickness = thickness * TEXEL(useThicknessMap, thickness).g * worldScale;
        s.attenuationColor = attenuationColor;
        s.attenuationDistance = attenuationDistance;
    }
    if (useDispersion) {
        s.dispersion = dispersion;
    }
    if (useTransmission) {
        s.transmission = transmission * TEXEL(useTransmissionMap, transmission).r;
        s.transmitted = refractedScene(s);
    }
}

// Unlike sinter/unlit, this leaves the colour to be exposed and tone mapped with
// the rest of the model, as in Khronos's renderer. A driver drops the unused lighting.
void finish(Surface s, inout vec3 color) {
    if (unlit) {
        color = s.baseColor;
    }
}
