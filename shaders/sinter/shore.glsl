#version 450
// Layer: fades a blended surface where the scene is close behind it, as water at
// a shore or a soft particle, and can draw a line of foam there.
#include <sinter/scene.glsl>

uniform Params {
    vec3  foamColor;  // @default 0.85 0.85 0.85 @color
    float fade;       // @default 0.3 @range 0 1000
    float foam;       // @default 0 @range 0 1
    float foamWidth;  // @default 0.08 @range 0 1000
};

float valueNoise(vec3 p);  // @library sinter/noise

void surface(inout Surface s) {
    float gap = max(sceneDistance(s.position), 0.0);
    s.alpha *= smoothstep(0.0, max(fade, 1e-6), gap);
    if (foam > 0.0) {
        float width = max(foamWidth, 1e-6);
        float ragged = 0.6 * (valueNoise(s.position * (2.0 / width)) - 0.5);
        float froth = foam * smoothstep(0.0, 0.2, gap / width) * (1.0 - smoothstep(0.6, 1.0, gap / width + ragged));
        s.baseColor = mix(s.baseColor, foamColor, froth);
        s.roughness = mix(s.roughness, 0.6, froth);
        s.alpha = mix(s.alpha, 1.0, froth);
    }
}
