#version 450
#include <sinter/surface.glsl>
struct Spot { vec2 at; float outer_radius; };
uniform Params {
    float amount;  // @default 0.5 @range 0 1
    layout(row_major) mat3 tint;
    Spot spots[2];
};
uniform sampler2D mask;
void surface(inout Surface s) { s.baseColor = tint * texture(mask, spots[1].at).rgb * amount; }
