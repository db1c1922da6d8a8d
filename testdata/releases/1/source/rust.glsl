#version 450
#include <sinter/surface.glsl>

uniform Params {
    vec3  color;   // @default 0.45 0.16 0.05 @color
    float amount;  // @default 0.5 @range 0 1
};
uniform sampler2D mask;  // @default white

float fbm(vec3 p);  // no body: linked from a library

void surface(inout Surface s) {
    float t = amount * fbm(s.position * 4.0) * texture(mask, s.uv).r;
    s.baseColor = mix(s.baseColor, color, t);
}
