// A normalize that never gives NaN.
#ifndef SINTER_UNIT_GLSL
#define SINTER_UNIT_GLSL

// sinterUnit returns v's direction, or the fallback if v is zero, infinite or NaN.
vec3 sinterUnit(vec3 v, vec3 fallback) {
    float squared = dot(v, v);
    // Positive floats are in the order of their bits, so one comparison tests the range.
    const uint LEAST = 0x03aa2425u, MOST = 0x7e967699u;  // 1e-36 and 1e38
    bool usable = floatBitsToUint(squared) - LEAST < MOST - LEAST;
    return mix(fallback, v * inversesqrt(squared), bvec3(usable));  // a choice, with no branch
}

// sinterFinite returns a direction, or zero if it is NaN or too long to normalise.
vec3 sinterFinite(vec3 v) {
    return mix(vec3(0.0), v, bvec3(dot(v, v) < 1e30));
}

#endif
