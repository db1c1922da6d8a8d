#version 450
// Layer: burns a surface, and its shadow, away. Animate amount from 0 (whole) to
// 1 (gone). Needs sinter/noise.
#include <sinter/surface.glsl>

uniform Params {
    vec3  edgeColor;  // @default 1 0.25 0.03 @color
    float amount;     // @default 0.4 @range 0 1
    float edgeWidth;  // @default 0.08 @range 0.001 1
    float glow;       // @default 6 @range 0 1000
    float scale;      // @default 3 @range 0 1000
};

float fbmOctaves(vec3 p, int octaves);  // @library sinter/noise

// remaining is negative where the surface has gone, and below 1 along the edge.
float remaining(Surface s) {
    float order = smoothstep(0.15, 0.85, fbmOctaves(s.localPosition * scale, 3));
    return (order - mix(-2.0 * edgeWidth, 1.001, amount)) / edgeWidth;
}

void cutout(Surface s, inout bool cut) {
    if (remaining(s) < 0.0) {
        cut = true;
    }
}

void surface(inout Surface s) {
    float left = remaining(s);
    float ember = 1.0 - smoothstep(0.0, 1.0, left), charred = 1.0 - smoothstep(0.6, 2.0, left);
    s.baseColor *= 1.0 - 0.95 * charred;
    s.roughness = mix(s.roughness, 0.9, charred);
    s.clearcoat *= 1.0 - charred;
    s.emissive += edgeColor * glow * ember * ember;
}
