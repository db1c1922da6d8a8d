#version 450
// Rising scan lines, brightest at the silhouette. For an additive material.
#include <sinter/surface.glsl>
#include <sinter/angle.glsl>

uniform Params {
    vec3  color;  // @default 0.03 0.55 1 @color
    float lines;  // @default 22 @range 0 1000
};

void surface(inout Surface s) {
    float edge = 1.0 - abs(dot(s.normal, s.view));
    float scan = 0.5 + 0.5 * sin(sinterAngle(-s.time, SINTER_TURN * s.position.y * lines));
    float sweep = pow(fract(0.6 * s.position.y - fract(0.25 * s.time)), 8.0);
    s.baseColor = color * (0.015 + 0.12 * scan * scan + 0.3 * sweep + 0.9 * edge * edge * edge);
}
