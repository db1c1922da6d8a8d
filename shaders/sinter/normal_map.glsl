// Helpers for layers that tilt the normal. They are included, not linked, so a
// material need not name a library for them.
#ifndef SINTER_NORMAL_MAP_GLSL
#define SINTER_NORMAL_MAP_GLSL

#include <sinter/surface.glsl>

// unpackNormal decodes a texel of a tangent-space normal map. 128 is exactly flat.
//
// A two-channel map, such as BC5, has blue 0 or 255 all over, and z follows from x
// and y. No normal of a three-channel map points so far inwards, and one that
// has blue 255 comes to the same z either way. The others keep their own z,
// which is the more precise on steep slopes and in the smaller levels.
vec3 unpackNormal(vec3 texel, float scale) {
    vec3 n = (texel * 255.0 - 128.0) / 127.0;
    float derived = sqrt(max(1.0 - dot(n.xy, n.xy), 1e-6));
    n.z = n.z < -0.75 ? derived : mix(n.z, derived, clamp(texel.b * 255.0 - 254.0, 0.0, 1.0));
    return n * vec3(scale, scale, 1.0);
}

// bumpNormal tilts a normal as if the surface were raised by a height, in world
// units. It needs no texture coordinates, and works only in fragment hooks.
vec3 bumpNormal(Surface s, vec3 normal, float height) {
    vec3 across = cross(dFdy(s.position), s.geometricNormal);
    vec3 down = cross(s.geometricNormal, dFdx(s.position));
    float area = dot(dFdx(s.position), across);
    vec3 slope = (dFdx(height) * across + dFdy(height) * down) * sign(area) / max(abs(area), 1e-20);
    return normalize((dot(normal, normal) > 1e-12 ? normal : s.geometricNormal) - slope);
}

#endif
