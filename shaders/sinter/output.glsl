// From linear light to what the target stores.
#include <sinter/frame.glsl>
#include <sinter/state.glsl>
#include <sinter/target.glsl>

vec3 toneMapNeutral(vec3 color);

// displayColor applies the frame's exposure and tone mapping. The result is from 0
// to SINTER_MOST_LIGHT, and never NaN.
vec3 displayColor(vec3 light) {
    light *= exp2(frame.exposure);
    light = mix(vec3(0.0), min(light, SINTER_MOST_LIGHT), greaterThan(light, vec3(0.0)));
    return frame.toneMap == TONE_MAP_NEUTRAL ? toneMapNeutral(light) : light;
}

// sinterWritten is targetColor for a colour that is known to be within SINTER_MOST_LIGHT.
vec4 sinterWritten(vec3 color, float alpha) {
    if (SINTER_BLEND == SINTER_BLEND_ADDITIVE || SINTER_BLEND == SINTER_BLEND_CUSTOM) {
        color = clamp(color, -SINTER_MOST_ADDED, SINTER_MOST_ADDED);
    }
    color = sinterEncoded(color);
    if (SINTER_BLEND == SINTER_BLEND_CUSTOM) {
        return vec4(color, alpha);
    }
    alpha = SINTER_USES_ALPHA ? sinterOpacity(alpha) : 1.0;
    if (SINTER_BLEND == SINTER_BLEND_MULTIPLY) {
        // A filter passes no more light than it gets, and at alpha 0 all of it.
        color = mix(vec3(1.0), min(color, 1.0), alpha);
    }
    return vec4(color, alpha);
}

// targetColor is what to write for a linear colour under the material's
// blending. It does not premultiply.
vec4 targetColor(vec3 color, float alpha) {
    return sinterWritten(sinterLimited(color, SINTER_MOST_LIGHT), alpha);
}
