// The colours of a thin film, as KHR_materials_iridescence defines them after
// Belcour and Barla (2017).
#ifndef SINTER_THIN_FILM_GLSL
#define SINTER_THIN_FILM_GLSL

#include <sinter/angle.glsl>
#include <sinter/fresnel.glsl>

// sinterFringe is the colour of white light that interferes with itself after a
// detour in nanometres: the Fourier transform of the eye's X, Y and Z responses,
// each fitted by a Gaussian. X has a second one, which is the fourth component.
vec3 sinterFringe(float detour, vec3 flip) {
    const vec4 HEIGHT = vec4(5.4856, 4.4201, 5.2481, 0.9747);
    const vec4 CENTRE = vec4(1.6810e-3, 1.7953e-3, 2.2084e-3, 2.2399e-3);    // waves a nanometre
    const vec4 VARIANCE = vec4(4.3278e-9, 9.3046e-9, 6.6121e-9, 4.5282e-9);
    const vec4 AREA = HEIGHT * sqrt(SINTER_TURN * VARIANCE) / 1.0685e-3;
    const mat3 XYZ_TO_RGB = mat3( 3.2404542, -0.9692660,  0.0556434,
                                 -1.5371385,  1.8760108, -0.2040259,
                                 -0.4985314,  0.0415560,  1.0572252);
    vec4 turns = CENTRE * detour;
    float phase = SINTER_TURN * detour;
    vec4 lobes = AREA * flip.xyzx * cos(SINTER_TURN * (turns - roundEven(turns))) * exp(-phase * phase * VARIANCE);
    return XYZ_TO_RGB * vec3(lobes.x + lobes.w, lobes.yz);
}

// sinterFilmReflectance takes the place of Fresnel's term for a base that
// reflects f0 head on, under a film whose thickness is in nanometres.
vec3 sinterFilmReflectance(vec3 f0, float ior, float thickness, float cosine) {
    // A film that thins to nothing becomes the air around it.
    float film = mix(1.0, max(ior, 1.0), smoothstep(0.0, 0.03, thickness));
    float inside = sqrt(max(1.0 - (1.0 - cosine * cosine) / (film * film), 0.0));

    vec3 amplitude = sqrt(clamp(f0, 0.0, 0.9999));
    vec3 base = (1.0 + amplitude) / (1.0 - amplitude);
    vec3 baseF0 = vec3(sinterHeadOn(film, base.r), sinterHeadOn(film, base.g), sinterHeadOn(film, base.b));
    float top = mix(sinterHeadOn(1.0, film), 1.0, sinterGrazing(cosine));
    vec3 bottom = mix(baseF0, vec3(1.0), sinterGrazing(inside));

    // Light bounces between the two faces, and each round trip keeps this much.
    vec3 kept = clamp(top * bottom, 1e-5, 0.9999);
    float enters = 1.0 - top;
    vec3 returned = enters * enters * bottom / (1.0 - kept);

    // A reflection from a denser medium turns a wave over.
    vec3 flip = mix(vec3(-1.0), vec3(1.0), lessThan(base, vec3(film)));
    float detour = 2.0 * film * thickness * inside;
    vec3 fringes = sqrt(kept) * sinterFringe(detour, flip) + kept * sinterFringe(2.0 * detour, vec3(1.0));
    return max(top + returned + 2.0 * (returned - enters) * fringes, 0.0);
}

#endif
