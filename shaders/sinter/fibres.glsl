// The sheen of cloth, as KHR_materials_sheen defines it after Conty and Kulla (2017).
#ifndef SINTER_FIBRES_GLSL
#define SINTER_FIBRES_GLSL

#include <sinter/bicubic.glsl>

// Below this roughness the sheen is a line along the silhouette, thinner than a pixel.
const float SINTER_LEAST_SHEEN_ROUGHNESS = 0.07;

// sinterFibreCurve is the specification's fit, between its ends for rough and smooth fibres.
float sinterFibreCurve(float x, float alpha) {
    float smoothness = (1.0 - alpha) * (1.0 - alpha);
    vec3 falling = mix(vec3(21.5473, 3.82987, 0.19823), vec3(25.3245, 3.32435, 0.16801), smoothness);
    vec2 line = mix(vec2(-1.97760, -4.32054), vec2(-1.27393, -4.85967), smoothness);
    return falling.x / (1.0 + falling.y * pow(max(x, 1e-12), falling.z)) + line.x * x + line.y;
}

// sinterFibreMasking is Smith's lambda. Its logarithm is symmetric about a cosine of one half.
float sinterFibreMasking(float cosine, float alpha) {
    float curve = sinterFibreCurve(min(cosine, 1.0 - cosine), alpha);
    return exp(cosine < 0.5 ? curve : 2.0 * sinterFibreCurve(0.5, alpha) - curve);
}

// sinterSheenAlbedo is how much of an even environment white sheen reflects. It is
// a least-squares cubic through the integral, within 0.07 except at the silhouette.
float sinterSheenAlbedo(float cosine, float roughness) {
    const mat4 FIT = mat4(   5.1561,  -28.2280,   46.3329,  -23.3396,
                           -13.2609,   92.6355, -173.2382,   94.2803,
                            12.8061, -102.8367,  210.5640, -121.3565,
                            -3.8507,   38.3320,  -85.1228,   51.3080);
    float u = sqrt(clamp(cosine, 0.0, 1.0));
    float r = sqrt(clamp(roughness, SINTER_LEAST_SHEEN_ROUGHNESS, 1.0));
    return clamp(sinterBicubic(FIT, u, r), 0.0, 1.0);
}

// sinterSheenStrength is a sheen colour's greatest channel, from 0 to 1.
float sinterSheenStrength(vec3 color) {
    return clamp(max(color.r, max(color.g, color.b)), 0.0, 1.0);
}

// sinterSheen is what white sheen reflects of a light from l towards v: its BRDF times the cosine.
float sinterSheen(vec3 n, vec3 v, vec3 l, float roughness) {
    float r = clamp(roughness, SINTER_LEAST_SHEEN_ROUGHNESS, 1.0);
    float alpha = r * r;
    float nv = clamp(dot(n, v), 0.0, 1.0);
    float nl = clamp(dot(n, l), 0.0, 1.0);
    vec3 sum = l + v;
    float squaredSine = 1.0 - dot(n, sum) * dot(n, sum) / max(dot(sum, sum), 1e-12);
    float distribution = (2.0 + 1.0 / alpha) * pow(max(squaredSine, 1e-12), 0.5 / alpha) / 6.2831853;
    float hidden = 1.0 + sinterFibreMasking(nv, alpha) + sinterFibreMasking(nl, alpha);
    return distribution * nl / max(4.0 * nv * nl * hidden, 1.0);
}

// sinterUnderSheen is the share of a light from l that sheen leaves to what is under it.
float sinterUnderSheen(vec3 n, vec3 v, vec3 l, vec3 color, float roughness) {
    float albedo = max(sinterSheenAlbedo(dot(n, v), roughness), sinterSheenAlbedo(abs(dot(n, l)), roughness));
    return 1.0 - sinterSheenStrength(color) * albedo;
}

// sinterSheenBlur is the roughness at which sheen sees the environment. Its lobe is wide even when smooth.
float sinterSheenBlur(float roughness) {
    return mix(0.6, 1.0, clamp(roughness, 0.0, 1.0));
}

#endif
