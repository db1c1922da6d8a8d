#version 450
#include <sinter/surface.glsl>

layout(constant_id = 0) const int count = 2;
layout(constant_id = 1) const bool glows = false;  // @enabled_by glow

uniform Params {
    vec3  colors[2];  // @color @label Colours @group Paint
    float glow;       // @min 0 @max 2
    float wear;       // @global @default 0.25
};
uniform sampler2D grain;  // @default white @wrap clamp

float luminance(vec3 color);  // @library sinter/color

void surface(inout Surface s) {
    s.baseColor = mix(colors[0], colors[1], 0.5 + 0.5 * sin(s.uv.x * float(count))) * s.vertexColor.rgb;
    s.baseColor = mix(s.baseColor, vec3(luminance(s.baseColor)), wear) * texture(grain, s.uv).r;
    s.emissive += glows ? glow * s.baseColor : vec3(0);
}
