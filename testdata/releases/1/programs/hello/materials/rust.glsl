// rust.glsl
#version 450
#include <sinter/surface.glsl>

uniform Params {
    vec3  color;   // @default 0.45 0.16 0.05 @color
    float amount;  // @default 0.5 @range 0 1
};

float fbm(vec3 p);  // no body: linked from a library

void surface(inout Surface s) {
    float t = smoothstep(-0.1, 0.1, amount - fbm(s.position * 4.0));
    s.baseColor = mix(s.baseColor, color, t);
}
