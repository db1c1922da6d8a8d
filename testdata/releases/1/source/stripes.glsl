#version 450
#include <sinter/surface.glsl>

layout(constant_id = 0) const int count = 2;

uniform Params {
    vec3 colors[2];  // @color
    mat2 turn;       // @default 1
    bool glows;
};

float along;  // @varying

void interpolate(Vertex v) { along = (turn * v.position.xy).x; }

void surface(inout Surface s) {
    s.baseColor *= mix(colors[0], colors[1], 0.5 + 0.5 * sin(along * float(count)));
    s.emissive += glows ? 0.2 * s.baseColor : vec3(0);
}
