#version 450
// Layer: holes where a texture's alpha is low, as glTF's MASK mode has them.
#include <sinter/surface.glsl>

uniform Params {
    vec2  uvScale;   // @default 1 1
    vec2  uvOffset;  // @default 0 0
    float cutoff;    // @default 0.5 @range 0 1
};
uniform sampler2D mask;  // @default white @color

void cutout(Surface s, inout bool cut) {
    if (texture(mask, s.uv * uvScale + uvOffset).a < cutoff) {
        cut = true;
    }
}
