#version 450
// One flat colour.
#include <sinter/output.glsl>

uniform Params {
    vec3 color;  // @default 0 0 0 @color
};

layout(location = 0) out vec4 outColor;

void main() {
    outColor = targetColor(color, 1.0);
}
