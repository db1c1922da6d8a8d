#version 450
// The floor: soft shade around each plinth, and a fade into the
// background instead of a horizon.
#include <sinter/lighting.glsl>

uniform Params {
    vec3  color;   // @default 0.105 0.108 0.12 @color
    float reach;   // @default 10
    vec2  first;   // the first plinth's centre; the rest follow in rows
    vec2  pitch;   // @default 1 1
    int   columns; // @default 1
    int   count;   // @default 1
    float radius;  // @default 0.8
};

void surface(inout Surface s) {
    vec2 place = (s.position.xz - first) / pitch;
    vec2 cell = max(round(place), 0.0);
    cell = min(cell, vec2(columns - 1, (count - 1) / columns));
    float gap = length((place - cell) * pitch) - radius;
    float shade = cell.y * float(columns) + cell.x < float(count) ? exp(-7.0 * max(gap, 0.0)) : 0.0;
    float near = 1.0 - smoothstep(0.1, 1.0, length(s.position.xz) / reach);

    s.baseColor = color * (1.0 - 0.45 * shade);
    s.occlusion = 1.0 - 0.7 * shade;
    s.alpha = near * near;
}

// The floor fills the picture, so on a software driver a matte model is worth having.
vec3 directLight(Surface s, Light light) {
    return s.baseColor * light.color * (light.shadow * max(light.direction.y, 0.0) / 3.14159265);
}

vec3 ambientLight(Surface s) {
    return s.baseColor * s.occlusion * environmentDiffuse(vec3(0.0, 1.0, 0.0));
}
