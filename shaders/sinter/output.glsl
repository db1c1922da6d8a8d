// From linear light to what the target stores.
#include <sinter/frame.glsl>
#include <sinter/state.glsl>
#include <sinter/target.glsl>

vec3 toneMapNeutral(vec3 color);

// displayColor applies the frame's exposure and tone mapping.
vec3 displayColor(vec3 light) {
    light = min(max(light, 0.0) * exp2(frame.exposure), SINTER_MOST_LIGHT);
    return frame.toneMap == TONE_MAP_NEUTRAL ? toneMapNeutral(light) : light;
}

// targetColor is what to write for a linear colour under the material's
// blending. It does not premultiply.
vec4 targetColor(vec3 color, float alpha) {
    bool adds = SINTER_BLEND == SINTER_BLEND_ADDITIVE || SINTER_BLEND == SINTER_BLEND_CUSTOM;
    color = sinterEncoded(sinterLimited(color, adds ? SINTER_MOST_ADDED : SINTER_MOST_LIGHT));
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
