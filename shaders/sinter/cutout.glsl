#version 450
// Layer: holes where a texture's alpha is low, as glTF's MASK mode has them, or
// where a grey opacity map is dark.
#include <sinter/surface.glsl>
#include <sinter/opacity.glsl>

uniform Params {
    vec2  uvScale;   // @default 1 1
    vec2  uvOffset;  // @default 0 0
    float cutoff;    // @default 0.5 @range 0 1
};
uniform sampler2D mask;  // @default white @color @opacity

void cutout(Surface s, inout bool cut) {
    if (sampleOpacity(mask, s.uv * uvScale + uvOffset) < cutoff) {
        cut = true;
    }
}
