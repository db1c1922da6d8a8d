#version 450
// Plates of crust, with molten rock pulsing between them.
#include <sinter/surface.glsl>
#include <sinter/angle.glsl>
#include <sinter/normal_map.glsl>

uniform Params {
    float scale;  // @default 2.6 @range 0 100
    float gap;    // @default 0.13 @range 0.001 1
    float glow;   // @default 2.2 @range 0 100
};

vec3 voronoi(vec3 p);
float fbmOctaves(vec3 p, int octaves);
vec3 blackbody(float kelvin);

void surface(inout Surface s) {
    vec3 p = s.localPosition * scale;
    float grain = fbmOctaves(p * 4.0, 3);
    vec3 cell = voronoi(p + 0.3 * grain);
    float inland = (cell.y - cell.x) / gap;
    float pulse = sin(sinterAngle(1.5 / SINTER_TURN * s.time, 2.0 * p.y + p.x));
    float heat = (1.0 - smoothstep(0.0, 1.3, inland)) * (0.8 + 0.2 * pulse);
    s.baseColor *= (0.5 + grain) * (1.0 - heat);
    s.emissive += blackbody(mix(1000.0, 2100.0, heat * heat)) * glow * (heat * heat * heat + 0.07 * exp(-0.9 * inland));
    s.normal = bumpNormal(s, s.normal, (0.09 * smoothstep(0.0, 2.0, inland) + 0.1 * grain) / scale);
}
