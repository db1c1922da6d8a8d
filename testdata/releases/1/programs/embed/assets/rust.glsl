#version 450
#include "engine/paint.glsl"

uniform Params {
    vec3  color;   // @default 0.45 0.13 0.04 @color
    float amount;  // @default 0.3 @range 0 1
};

float fbm(vec3 p);  // from sinter/noise

void paint(inout Paint p) {
    float t = smoothstep(-0.04, 0.04, fbm(p.position * 3.0) + amount - 1.05);
    p.color = mix(p.color, color * (0.3 + fbm(p.position * 24.0)), t);
    p.gloss *= 1.0 - t;
}
