// A helper for layers that lay something plain and opaque over what is under them.
#ifndef SINTER_COVER_GLSL
#define SINTER_COVER_GLSL

#include <sinter/surface.glsl>

// coverExtensions fades glass, sheen, iridescence, anisotropy and unusual
// reflections back to their defaults, so that snow on a window is not see-through.
// A template whose Surface lacks them has nothing to hide.
// @lenient
void coverExtensions(inout Surface s, float cover) {
#ifdef SINTER_SURFACE_HAS_EXTENSIONS
    float kept = 1.0 - cover;
    s.transmission *= kept;
    s.sheenColor *= kept;
    s.iridescence *= kept;
    s.anisotropy *= kept;
    s.specular += (1.0 - s.specular) * cover;
    s.specularColor += (1.0 - s.specularColor) * cover;
    s.ior += (1.5 - s.ior) * cover;
#endif
}

#endif
