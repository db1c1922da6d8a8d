#version 450
// Metal flakes in paint, which turns to a second colour at a glancing angle.
#include <sinter/surface.glsl>

uniform Params {
    vec3  flop;     // @default 0.1 0 0.05 @color
    float scale;    // @default 90 @range 0 1000
    float scatter;  // @default 0.22 @range 0 1
};

vec3 cellRandom3(vec3 p);

void surface(inout Surface s) {
    vec3 p = s.localPosition * scale;
    // Flakes smaller than a pixel would only flicker, so they blur into roughness.
    float resolved = 1.0 - smoothstep(1.5, 5.0, length(fwidth(p)));
    s.baseColor = mix(flop, s.baseColor, smoothstep(0.1, 0.9, dot(s.normal, s.view)));
    s.normal = normalize(s.normal + (cellRandom3(p) - 0.5) * scatter * resolved);
    s.roughness += 0.3 * scatter * (1.0 - resolved);
}
