#version 450
// Library: the default lighting model of sinter/lit, which is glTF's
// metallic-roughness model with KHR_materials_clearcoat. A layer that only
// adjusts it can call pbrDirect and pbrAmbient.
#include <sinter/lighting.glsl>

const float PI = 3.14159265;
const float DIELECTRIC_F0 = 0.04;

float schlickWeight(float cosine) {
    float m = 1.0 - clamp(cosine, 0.0, 1.0);
    return m * m * m * m * m;
}

// ggxSpecular is the GGX distribution times height-correlated Smith visibility.
float ggxSpecular(vec3 n, vec3 v, vec3 l, vec3 h, float roughness) {
    float a2 = roughness * roughness * roughness * roughness;
    float nv = abs(dot(n, v)), nl = abs(dot(n, l)), nh = dot(n, h);
    // The cross product keeps its precision where 1 - nh * nh loses it.
    vec3 sine = cross(n, h);
    float d = dot(sine, sine) + nh * nh * a2;
    float masking = nl * sqrt(a2 + (1.0 - a2) * nv * nv) + nv * sqrt(a2 + (1.0 - a2) * nl * nl);
    return nh > 0.0 ? a2 / (PI * d * d) * 0.5 / max(masking, 1e-6) : 0.0;
}

// ggxAlbedo is how much of an even environment GGX reflects in one bounce: x
// with no Fresnel term, and y weighted by schlickWeight. Both are least-squares
// cubics through the integrals, within 0.05 except at the silhouette.
vec2 ggxAlbedo(float nv, float roughness) {
    const mat4 WHOLE = mat4( 0.9616,  0.0288,  0.2989, -0.2642,
                             0.5972, -0.0926, -4.0564,  2.5452,
                            -1.6933, -2.0086, 11.7866, -5.7228,
                             0.4307,  2.8928, -8.9201,  4.1472);
    const mat4 GRAZING = mat4( 0.0008, -0.0434,   0.3853,  0.8741,
                               0.0127, -0.5246,   4.9759, -7.9259,
                              -0.0386,  1.8338, -14.2592, 15.8460,
                               0.0259, -1.2911,   9.0702, -8.8891);
    float u = (1.0 - nv) * (1.0 - nv), r = roughness;
    vec4 us = vec4(1.0, u, u * u, u * u * u), rs = vec4(1.0, r, r * r, r * r * r);
    float whole = min(dot(us, WHOLE * rs), 1.0);
    return vec2(whole, clamp(dot(us, GRAZING * rs), 0.0, whole));
}

// coatReflectance is the share of light that the clear coat takes from the base.
float coatReflectance(Surface s) {
    return s.clearcoat * mix(DIELECTRIC_F0, 1.0, schlickWeight(abs(dot(s.clearcoatNormal, s.view))));
}

vec3 pbrDirect(Surface s, Light light) {
    vec3 l = light.direction, sum = l + s.view;
    vec3 h = sum * inversesqrt(max(dot(sum, sum), 1e-12));
    float grazing = schlickWeight(dot(s.view, h));
    float specular = ggxSpecular(s.normal, s.view, l, h, s.roughness);
    vec3 dielectric = mix(s.baseColor / PI, vec3(specular), mix(DIELECTRIC_F0, 1.0, grazing));
    vec3 metal = specular * mix(s.baseColor, vec3(1.0), grazing);
    vec3 reflected = mix(dielectric, metal, s.metallic) * max(dot(s.normal, l), 0.0);
    if (s.clearcoat > 0.0) {
        float coat = ggxSpecular(s.clearcoatNormal, s.view, l, h, s.clearcoatRoughness);
        reflected = mix(reflected, vec3(coat * max(dot(s.clearcoatNormal, l), 0.0)), coatReflectance(s));
    }
    return reflected * light.color * light.shadow;
}

// ggxBounces is the light that leaves after more than one bounce between facets:
// a geometric series in what each bounce fails to let out.
vec3 ggxBounces(vec3 f0, vec3 once, float albedo) {
    vec3 again = mix(f0, vec3(1.0), 1.0 / 21.0) * (1.0 - albedo);
    return once * again / (1.0 - again);
}

// pbrAmbient neither makes nor loses light: a white surface of any roughness
// vanishes into an even environment.
vec3 pbrAmbient(Surface s) {
    vec2 albedo = ggxAlbedo(min(abs(dot(s.normal, s.view)), 1.0), s.roughness);
    vec3 base = min(s.baseColor, 1.0);
    vec3 metalOnce = base * (albedo.x - albedo.y) + albedo.y;
    vec3 dielectricOnce = vec3(DIELECTRIC_F0 * (albedo.x - albedo.y) + albedo.y);
    vec3 dielectricMore = ggxBounces(vec3(DIELECTRIC_F0), dielectricOnce, albedo.x);
    vec3 sharp = mix(dielectricOnce, metalOnce, s.metallic);
    vec3 scattered = mix(dielectricMore + base * (1.0 - dielectricOnce - dielectricMore),
                         ggxBounces(base, metalOnce, albedo.x), s.metallic);

    // A rough lobe leans from the mirror direction towards the normal.
    vec3 lobe = mix(reflect(-s.view, s.normal), s.normal, s.roughness * s.roughness * 0.75);
    vec3 reflected = sharp * environmentSpecular(lobe, s.roughness) + scattered * environmentDiffuse(s.normal);
    if (s.clearcoat > 0.0) {
        vec3 coat = environmentSpecular(reflect(-s.view, s.clearcoatNormal), s.clearcoatRoughness);
        reflected = mix(reflected, coat, coatReflectance(s));
    }
    return reflected * s.occlusion;
}

vec3 directLight(Surface s, Light light) {
    return pbrDirect(s, light);
}

vec3 ambientLight(Surface s) {
    return pbrAmbient(s);
}
