// Angles that every GPU takes the sine and cosine of accurately.
#ifndef SINTER_ANGLE_GLSL
#define SINTER_ANGLE_GLSL

const float SINTER_TURN = 6.2831853;

// sinterAngle returns turns plus an offset in radians, as radians from -pi to pi:
// Vulkan bounds the error of sin and cos only there. Pass what grows with time as
// turns. Whole ones are dropped first, so that they do not round the offset away.
float sinterAngle(float turns, float offset) {
    float sum = fract(turns) + offset * (1.0 / SINTER_TURN);
    return SINTER_TURN * (sum - roundEven(sum));
}

#endif
