#version 450
// Library: the default lighting model of sinter/lit, which is glTF's
// metallic-roughness model with its KHR_materials extensions, combined as
// Khronos's sample renderer does. A layer that only adjusts it can call
// pbrDirect and pbrAmbient.
//
// Each extension is under a test of its member, so the driver drops its code
// from a material whose layers leave that member alone.
#include <sinter/lighting.glsl>
#include <sinter/bicubic.glsl>
#include <sinter/fibres.glsl>
#include <sinter/fresnel.glsl>
#include <sinter/thin_film.glsl>
#include <sinter/unit.glsl>
#include <sinter/volume.glsl>

const float PI = 3.14159265;

vec3 halfway(vec3 v, vec3 l) {
    vec3 sum = l + v;
    return sum * inversesqrt(max(dot(sum, sum), 1e-12));
}

// ggxSpecular is the GGX distribution times height-correlated Smith visibility.
float ggxSpecular(vec3 n, vec3 v, vec3 l, vec3 h, float roughness) {
    float a2 = roughness * roughness * roughness * roughness;
    float nv = abs(dot(n, v)), nl = abs(dot(n, l)), nh = dot(n, h);
    // The cross product keeps its precision where 1 - nh * nh loses it.
    vec3 sine = cross(n, h);
    float d = dot(sine, sine) + nh * nh * a2;
    float masking = nl * sqrt(a2 + (1.0 - a2) * nv * nv) + nv * sqrt(a2 + (1.0 - a2) * nl * nl);
    return nh > 0.0 ? a2 * (0.5 / PI) / (d * d * max(masking, 1e-6)) : 0.0;
}

// grainOf returns the direction in which highlights stretch, the one across it, and the normal.
mat3 grainOf(Surface s) {
    vec3 along = sinterUnit(s.anisotropyDirection, s.tangent);
    return mat3(along, cross(s.geometricNormal, along), s.normal);
}

// ggxAnisotropic is ggxSpecular for a surface that is rougher along its grain.
float ggxAnisotropic(Surface s, vec3 l, vec3 h) {
    float across = s.roughness * s.roughness;
    float along = mix(across, 1.0, min(s.anisotropy * s.anisotropy, 1.0));
    vec3 stretch = vec3(along, across, 1.0);
    mat3 grain = grainOf(s);
    vec3 toEye = s.view * grain;
    vec3 toLight = l * grain;
    vec3 facet = h * grain / stretch;
    float d = dot(facet, facet);
    float masking = abs(toLight.z) * length(toEye * stretch) + abs(toEye.z) * length(toLight * stretch);
    // The specification keeps the visibility at or below 1.
    return facet.z > 0.0 ? 0.5 / (max(masking, 0.5) * PI * along * across * d * d) : 0.0;
}

// ggxAlbedo is how much of an even environment GGX reflects in one bounce: x
// with no Fresnel term, and y weighted by sinterGrazing. Both are least-squares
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
    float whole = min(sinterBicubic(WHOLE, (1.0 - nv) * (1.0 - nv), roughness), 1.0);
    return vec2(whole, clamp(sinterBicubic(GRAZING, (1.0 - nv) * (1.0 - nv), roughness), 0.0, whole));
}

// Film is what an iridescent surface reflects in place of Fresnel's terms.
struct Film {
    float share;
    vec3  dielectric;
    vec3  metal;
    float passed;  // to the diffuse light
};

bool hasFilm(Surface s) {
    return s.iridescence > 0.0 && s.iridescenceThickness > 0.0;
}

Film filmOf(Surface s) {
    float nv = clamp(dot(s.normal, s.view), 0.0, 1.0);
    Film film;
    film.share = min(s.iridescence, 1.0);
    film.dielectric = sinterFilmReflectance(sinterDielectricF0(s), s.iridescenceIor, s.iridescenceThickness, nv);
    film.metal = sinterFilmReflectance(s.baseColor, s.iridescenceIor, s.iridescenceThickness, nv);
    film.passed = max(1.0 - max(film.dielectric.r, max(film.dielectric.g, film.dielectric.b)), 0.0);
    return film;
}

vec3 dielectricFresnel(Surface s, float grazing) {
    return sinterSpecular(s) * mix(sinterDielectricF0(s), vec3(1.0), grazing);
}

// transmittedDirect is what a white surface lets through of a light behind it.
// The lobe is that of a reflection, for the light's mirror image.
vec3 transmittedDirect(Surface s, vec3 l) {
    vec3 image = reflect(l, s.normal);
    float roughness = max(s.roughness * sqrt(sinterScattering(s.ior)), 0.045);
    float lobe = ggxSpecular(s.normal, s.view, image, halfway(s.view, image), roughness);
    return lobe * max(dot(s.normal, image), 0.0) * sinterTransmittance(s);
}

// baseDirect is the BRDF, times the cosine, of what lies under sheen and coat.
vec3 baseDirect(Surface s, vec3 l, vec3 h) {
    float nl = max(dot(s.normal, l), 0.0);
    float grazing = sinterGrazing(dot(s.view, h));
    float specular = nl * (s.anisotropy > 0.0 ? ggxAnisotropic(s, l, h) : ggxSpecular(s.normal, s.view, l, h, s.roughness));
    vec3 matte = vec3(nl / PI);
    if (s.transmission > 0.0) {
        matte = mix(matte, transmittedDirect(s, l), min(s.transmission, 1.0));
        if (nl == 0.0) {
            grazing = sinterGrazing(dot(s.view, halfway(s.view, reflect(l, s.normal))));
        }
    }

    vec3 dielectric = dielectricFresnel(s, grazing);
    vec3 metal = mix(s.baseColor, vec3(1.0), grazing);
    vec3 entering = 1.0 - dielectric;
    if (hasFilm(s)) {
        Film film = filmOf(s);
        dielectric = mix(dielectric, film.dielectric, film.share);
        metal = mix(metal, film.metal, film.share);
        entering = mix(entering, vec3(film.passed), film.share);
    }
    return specular * mix(dielectric, metal, s.metallic) + (1.0 - s.metallic) * entering * matte * s.baseColor;
}

// Where a template's Surface lacks the extensions' members, this file reads their defaults.
// @lenient
vec3 pbrDirect(Surface s, Light light) {
    vec3 l = light.direction;
    vec3 h = halfway(s.view, l);
    vec3 reflected = baseDirect(s, l, h);
    if (sinterSheenStrength(s.sheenColor) > 0.0) {
        reflected *= sinterUnderSheen(s.normal, s.view, l, s.sheenColor, s.sheenRoughness);
        reflected += max(s.sheenColor, 0.0) * sinterSheen(s.normal, s.view, l, s.sheenRoughness);
    }
    if (s.clearcoat > 0.0) {
        float coat = ggxSpecular(s.clearcoatNormal, s.view, l, h, s.clearcoatRoughness);
        reflected = mix(reflected, vec3(coat * max(dot(s.clearcoatNormal, l), 0.0)), sinterCoatShare(s));
    }
    return reflected * (light.color * light.shadow);
}

// ggxBounces is the light that leaves after more than one bounce between facets:
// a geometric series in what each bounce fails to let out.
vec3 ggxBounces(vec3 f0, vec3 once, float albedo) {
    // Fresnel's term averages (20 f0 + 1) / 21 over the facets.
    float trapped = (1.0 - albedo) * (1.0 / 21.0);
    vec3 notAgain = (1.0 - trapped) - f0 * (20.0 * trapped);
    return once / notAgain - once;
}

// lobeOf is the direction in which the base sees the environment.
vec3 lobeOf(Surface s) {
    vec3 n = s.normal;
    if (s.anisotropy > 0.0) {
        // Turning the normal to the eye, about the axis across the grain, draws reflections out.
        vec3 across = grainOf(s)[1];
        float kept = 1.0 - min(s.anisotropy, 1.0) * (1.0 - s.roughness);
        n = sinterUnit(mix(cross(cross(across, s.view), across), n, kept * kept * kept * kept), n);
    }
    // A rough lobe leans from the mirror direction towards the normal.
    float lean = s.roughness * s.roughness * 0.75;
    return n * mix(2.0 * dot(n, s.view), 1.0, lean) - s.view * (1.0 - lean);
}

// baseAmbient is what lies under sheen and coat makes of the environment.
vec3 baseAmbient(Surface s) {
    vec2 albedo = ggxAlbedo(min(abs(dot(s.normal, s.view)), 1.0), s.roughness);
    vec3 base = min(s.baseColor, 1.0);
    vec3 f0 = sinterDielectricF0(s);
    float specular = sinterSpecular(s);

    // The shares of the light that is reflected once, that bounces more, and that enters.
    vec3 metalOnce = base * (albedo.x - albedo.y) + albedo.y;
    vec3 metalMore = ggxBounces(base, metalOnce, albedo.x);
    vec3 dielectricOnce = specular * (f0 * (albedo.x - albedo.y) + albedo.y);
    vec3 dielectricMore = ggxBounces(f0, dielectricOnce, albedo.x);
    vec3 entering = 1.0 - dielectricOnce - dielectricMore;
    if (hasFilm(s)) {
        Film film = filmOf(s);
        metalOnce = mix(metalOnce, film.metal, film.share);
        metalMore *= 1.0 - film.share;
        dielectricOnce = mix(dielectricOnce, film.dielectric, film.share);
        dielectricMore *= 1.0 - film.share;
        entering = mix(entering, vec3(film.passed), film.share);
    }

    vec3 through = vec3(0.0);
    if (s.transmission > 0.0) {
        float share = min(s.transmission, 1.0);
        through = share * (1.0 - s.metallic) * base * entering * sinterTransmittance(s) * max(s.transmitted, 0.0);
        entering *= 1.0 - share;
    }
    vec3 sharp = mix(dielectricOnce, metalOnce, s.metallic);
    vec3 scattered = mix(dielectricMore + base * entering, metalMore, s.metallic);
    return sharp * environmentSpecular(lobeOf(s), s.roughness) + scattered * environmentDiffuse(s.normal) + through;
}

// pbrAmbient neither makes nor loses light: a white surface of any roughness
// vanishes into an even environment, unless it is iridescent.
vec3 pbrAmbient(Surface s) {
    vec3 reflected = baseAmbient(s);
    float sheen = sinterSheenStrength(s.sheenColor);
    if (sheen > 0.0) {
        float albedo = sinterSheenAlbedo(dot(s.normal, s.view), s.sheenRoughness);
        vec3 around = environmentSpecular(reflect(-s.view, s.normal), sinterSheenBlur(s.sheenRoughness));
        reflected = reflected * (1.0 - sheen * albedo) + max(s.sheenColor, 0.0) * albedo * around;
    }
    if (s.clearcoat > 0.0) {
        vec3 coat = environmentSpecular(reflect(-s.view, s.clearcoatNormal), s.clearcoatRoughness);
        reflected = mix(reflected, coat, sinterCoatShare(s));
    }
    return reflected * s.occlusion;
}

vec3 directLight(Surface s, Light light) {
    return pbrDirect(s, light);
}

vec3 ambientLight(Surface s) {
    return pbrAmbient(s);
}
