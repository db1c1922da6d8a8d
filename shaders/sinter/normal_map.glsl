// Helpers for layers that tilt the normal. They are included, not linked, so a
// material need not name a library for them.
#ifndef SINTER_NORMAL_MAP_GLSL
#define SINTER_NORMAL_MAP_GLSL

#include <sinter/surface.glsl>

// unpackNormal decodes a texel of a tangent-space normal map. 128 is exactly flat.
vec3 unpackNormal(vec3 texel, float scale) {
    return (texel * 255.0 - 128.0) / 127.0 * vec3(scale, scale, 1.0);
}

// bumpNormal tilts a normal as if the surface were raised by a height, in world
// units. It needs no texture coordinates, and works only in fragment hooks.
vec3 bumpNormal(Surface s, vec3 normal, float height) {
    vec3 across = cross(dFdy(s.position), s.geometricNormal);
    vec3 down = cross(s.geometricNormal, dFdx(s.position));
    float area = dot(dFdx(s.position), across);
    vec3 slope = (dFdx(height) * across + dFdy(height) * down) * sign(area) / max(abs(area), 1e-20);
    return normalize(normal - slope);
}

#endif
