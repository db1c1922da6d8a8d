#version 450
// Library: colour spaces, blending and tone mapping. Colours are linear, with
// sRGB's primaries, unless a name says otherwise.
#include <sinter/angle.glsl>

vec3 srgbToLinear(vec3 color) {
    vec3 curve = pow((max(color, 0.0) + 0.055) / 1.055, vec3(2.4));
    return mix(curve, color / 12.92, lessThanEqual(color, vec3(0.04045)));
}

vec3 linearToSRGB(vec3 color) {
    vec3 curve = 1.055 * pow(max(color, 0.0031308), vec3(1.0 / 2.4)) - 0.055;
    return min(curve, color * 12.92);  // the line is the lower one below their join
}

float luminance(vec3 color) {
    return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

// withSaturation gives grey at 0, the colour itself at 1, and more beyond.
vec3 withSaturation(vec3 color, float saturation) {
    return max(mix(vec3(luminance(color)), color, saturation), 0.0);
}

// hsvToRGB takes hue in turns.
vec3 hsvToRGB(vec3 hsv) {
    vec3 k = mod(vec3(5.0, 3.0, 1.0) + hsv.x * 6.0, 6.0);
    return hsv.z * (1.0 - hsv.y * clamp(min(k, 4.0 - k), 0.0, 1.0));
}

vec3 rgbToHSV(vec3 color) {
    float value = max(color.r, max(color.g, color.b));
    float chroma = value - min(color.r, min(color.g, color.b));
    if (chroma <= 0.0 || value <= 0.0) {
        return vec3(0.0, 0.0, value);
    }
    float sixths = value == color.r ? (color.g - color.b) / chroma
                 : value == color.g ? (color.b - color.r) / chroma + 2.0
                                    : (color.r - color.g) / chroma + 4.0;
    return vec3(fract(sixths / 6.0), chroma / value, value);
}

// rotateHue turns a colour about the axis of greys.
vec3 rotateHue(vec3 color, float turns) {
    const vec3 GREY = vec3(0.57735027);
    float angle = sinterAngle(turns, 0.0);
    vec3 along = GREY * dot(GREY, color);
    return max(along + (color - along) * cos(angle) + cross(GREY, color) * sin(angle), 0.0);
}

vec3 blendScreen(vec3 base, vec3 top) {
    return base + top - base * top;
}

vec3 blendOverlay(vec3 base, vec3 top) {
    return mix(2.0 * base * top, 1.0 - 2.0 * (1.0 - base) * (1.0 - top), greaterThan(base, vec3(0.5)));
}

// blackbody is the glow of something at a temperature, with its greatest
// channel 1: Planck's law at one wavelength a channel, white at 6500 K.
vec3 blackbody(float kelvin) {
    const vec3 K = 14388.0 / vec3(0.610, 0.550, 0.465);  // hc/k over the wavelengths, in kelvin
    vec3 glow = (exp(K / 6500.0) - 1.0) / (exp(K / max(kelvin, 500.0)) - 1.0);
    return glow / max(glow.r, max(glow.g, glow.b));
}

// toneMapNeutral is Khronos's PBR Neutral curve: it keeps hues, and leaves base
// colours as they were authored until they near white.
vec3 toneMapNeutral(vec3 color) {
    const float F0 = 0.04, KNEE = 0.76, DESATURATION = 0.15;
    float least = min(min(color.r, min(color.g, color.b)), 2.0 * F0);
    color -= least - least * least / (4.0 * F0);
    float peak = max(max(color.r, max(color.g, color.b)), KNEE);
    float mapped = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    float kept = mapped / (DESATURATION * (peak - mapped) + 1.0);
    return color * (kept / peak) + (mapped - kept);
}
