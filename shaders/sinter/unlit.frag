#version 450
// The fragment stage of sinter/unlit: baseColor, with no lighting or tone mapping.
#define SINTER_CAMERA_PASS
#define SINTER_OPTIONAL_INPUTS
#include <sinter/fragment.glsl>
#include <sinter/output.glsl>
#include <sinter/state.glsl>

layout(location = 0) out vec4 outColor;

void surface(inout Surface s);
void finish(Surface s, inout vec3 color);

void main() {
    Surface s = bareSurface();
    bool cut = isCut(s);
    surface(s);
    vec3 color = s.baseColor;
    finish(s, color);
    // Last, because derivatives are undefined once a neighbour has been discarded.
    if (cut) {
        discard;
    }
    outColor = targetColor(color, s.alpha);
    if (SINTER_BLEND == SINTER_BLEND_PREMULTIPLIED) {
        outColor.rgb *= outColor.a;
    }
}
