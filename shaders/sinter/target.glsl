// What a colour attachment can hold.
#ifndef SINTER_TARGET_GLSL
#define SINTER_TARGET_GLSL

#include <sinter/frame.glsl>

vec3 linearToSRGB(vec3 color);

// The most light that a surface writes, and the most that it adds to what is
// behind it. Their sum fits in a half float, whose greatest value is 65504.
const float SINTER_MOST_LIGHT = 49152.0;
const float SINTER_MOST_ADDED = 16000.0;

// sinterLimited clamps a colour, and turns NaN into 0.
vec3 sinterLimited(vec3 color, float most) {
    return clamp(mix(color, vec3(0.0), isnan(color)), -most, most);
}

// sinterEncoded encodes a linear colour if the target will not.
vec3 sinterEncoded(vec3 color) {
    return frame.encodeSRGB != 0u ? linearToSRGB(color) : color;
}

// sinterOpacity is an alpha from 0 to 1. Floating-point targets do not clamp it.
float sinterOpacity(float alpha) {
    return alpha > 0.0 ? min(alpha, 1.0) : 0.0;
}

#endif
