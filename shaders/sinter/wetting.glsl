// What water does to a surface, for sinter/wetness and sinter/rain.
#ifndef SINTER_WETTING_GLSL
#define SINTER_WETTING_GLSL
#include <sinter/surface.glsl>
#include <sinter/unit.glsl>
#include <sinter/normal_map.glsl>

float valueNoise(vec3 p);  // @library sinter/noise
vec3 cellRandom3(vec3 p);

// A rotation that keeps drops from lining up along the mesh's axes.
const mat3 ASKEW = mat3(2.0, 3.0, 6.0, 3.0, -6.0, 2.0, 6.0, 2.0, -3.0) / 7.0;

// dropHeight is the part of a cell's ball of water that the surface cuts through.
float dropHeight(vec3 p, float drops) {
    vec3 random = cellRandom3(p);
    float radius = mix(0.25, 0.48, random.x);
    vec3 offset = fract(p) - 0.5 - (random.yzx - 0.5) * (1.0 - 2.0 * radius);
    return fract(random.z * 16.0) < drops ? max(radius - dot(offset, offset) / radius, 0.0) : 0.0;
}

void wetten(inout Surface s, float amount, float drops, float dropScale, float puddles) {
    float level = smoothstep(0.96, 0.995, s.geometricNormal.y);
    float puddle = level * smoothstep(0.0, 0.1, puddles * amount - valueNoise(s.position * 2.0));
    float drop = dropHeight(ASKEW * s.localPosition * dropScale, drops) * (1.0 - puddle);
    float standing = max(puddle, smoothstep(0.0, 0.08, drop));

    // Light trapped under the film meets the surface again, which deepens its colour.
    float porous = (1.0 - s.metallic) * smoothstep(0.15, 0.7, s.roughness);
    s.baseColor *= mix(vec3(1.0), 0.35 + 0.5 * s.baseColor, amount * porous);
    s.roughness = mix(s.roughness, 0.6 * s.roughness, amount);

    vec3 film = bumpNormal(s, mix(s.normal, s.geometricNormal, standing), 0.6 * drop / max(dropScale, 1e-3));
    s.clearcoat = mix(s.clearcoat, 1.0, amount);
    float share = amount / max(s.clearcoat, 1e-6);
    s.clearcoatRoughness = mix(s.clearcoatRoughness, mix(0.14, 0.05, standing), share);
    s.clearcoatNormal = sinterUnit(mix(s.clearcoatNormal, film, share), film);
    s.normal = sinterUnit(mix(s.normal, film, 0.6 * amount * standing), s.geometricNormal);
}

#endif
