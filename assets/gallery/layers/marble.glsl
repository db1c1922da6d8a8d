#version 450
// Veins that wander through solid stone.
#include <sinter/surface.glsl>
#include <sinter/angle.glsl>

uniform Params {
    vec3  color;  // @default 0.03 0.035 0.05 @color
    float scale;  // @default 1.3 @range 0 100
    float width;  // @default 0.12 @range 0.001 1
    float metal;  // @default 0 @range 0 1
    float seed;   // @default 0
};

float fbmOctaves(vec3 p, int octaves);

void surface(inout Surface s) {
    vec3 p = s.localPosition * scale + seed;
    float wander = fbmOctaves(p, 5);
    float away = abs(sin(sinterAngle(0.0, dot(p, vec3(2.2, 2.8, 1.0)) + 5.5 * wander)));
    float vein = 1.0 - smoothstep(0.0, width * 2.0 * wander + fwidth(away), away);
    float haze = (1.0 - metal) * 0.7 * pow(1.0 - away, 2.0);
    s.baseColor = mix(s.baseColor, color, max(vein, haze));
    s.metallic = mix(s.metallic, metal, vein);
}
