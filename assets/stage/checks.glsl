#version 450
// Squares in two colours, laid out in the world.
#include <sinter/surface.glsl>

void surface(inout Surface s) {
    vec3 up = abs(s.geometricNormal.y) > 0.7 ? vec3(0.0, 0.0, 1.0) : vec3(0.0, 1.0, 0.0);
    vec2 place = vec2(s.position.x, dot(s.position, up)) * 4.5;
    vec2 wave = abs(fract(place) - 0.5) - 0.25;
    vec2 side = clamp(wave / max(0.5 * fwidth(place), 1e-6), -1.0, 1.0);
    s.baseColor = mix(vec3(0.55, 0.06, 0.03), vec3(0.75), 0.5 + 0.5 * side.x * side.y);
    s.roughness = 0.8;
}
