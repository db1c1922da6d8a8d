// From linear light to what the target stores.
#include <sinter/frame.glsl>

vec3 toneMapNeutral(vec3 color);
vec3 linearToSRGB(vec3 color);

// displayColor applies the frame's exposure and tone mapping.
vec3 displayColor(vec3 light) {
    light = max(light, 0.0) * exp2(frame.exposure);
    return frame.toneMap == TONE_MAP_NEUTRAL ? toneMapNeutral(light) : light;
}

// targetColor encodes a linear colour if the target will not.
vec4 targetColor(vec3 color, float alpha) {
    return vec4(frame.encodeSRGB != 0u ? linearToSRGB(color) : color, alpha);
}
