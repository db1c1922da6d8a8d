#version 450
// Chevrons on cloth, and a swallowtail cut from its free end.
#include <sinter/surface.glsl>

uniform Params {
    vec3  color;  // @default 0.9 0.62 0.12 @color
    float tail;   // @default 0.25 @range 0 1
};

// chevron is u, bent to follow the cut.
float chevron(vec2 uv) {
    return uv.x + tail * (1.0 - abs(2.0 * uv.y - 1.0));
}

void cutout(Surface s, inout bool cut) {
    if (chevron(s.uv) > 1.0) {
        cut = true;
    }
}

void surface(inout Surface s) {
    float x = chevron(s.uv), blur = fwidth(x);
    float stripes = min(abs(x - 0.52) - 0.07, abs(x - 0.7) - 0.025);
    s.baseColor = mix(color, s.baseColor, smoothstep(-blur, blur, stripes));
}
