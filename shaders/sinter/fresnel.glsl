// How much light a surface's interfaces reflect, for lighting models.
#ifndef SINTER_FRESNEL_GLSL
#define SINTER_FRESNEL_GLSL

#include <sinter/surface.glsl>

// sinterGrazing is Schlick's weight: 0 head on, and 1 along the surface.
float sinterGrazing(float cosine) {
    float m = 1.0 - clamp(cosine, 0.0, 1.0);
    float squared = m * m;
    return squared * squared * m;
}

// sinterHeadOn is what the interface between two indices of refraction reflects head on.
float sinterHeadOn(float from, float to) {
    float ratio = (to - from) / (to + from);
    return ratio * ratio;
}

// sinterDielectricF0 is what the non-metal reflects head on, before Surface.specular scales it.
vec3 sinterDielectricF0(Surface s) {
#ifdef SINTER_SURFACE_HAS_EXTENSIONS
    return clamp(sinterHeadOn(1.0, max(s.ior, 0.0)) * s.specularColor, 0.0, 1.0);
#else
    return vec3(0.04);
#endif
}

// sinterSpecular is Surface.specular, from 0 to 1.
float sinterSpecular(Surface s) {
#ifdef SINTER_SURFACE_HAS_EXTENSIONS
    return clamp(s.specular, 0.0, 1.0);
#else
    return 1.0;
#endif
}

// sinterCoatShare is the share of light that the clear coat takes from what is under it.
float sinterCoatShare(Surface s) {
    return s.clearcoat * mix(0.04, 1.0, sinterGrazing(max(dot(s.clearcoatNormal, s.view), 0.0)));
}

#endif
