#version 450
// The fragment stage of the depth pass. For an opaque material with no cut-out
// it does nothing.
#define SINTER_OPTIONAL_INPUTS
#include <sinter/fragment.glsl>
#include <sinter/basis.glsl>
#include <sinter/state.glsl>

void surface(inout Surface s);

// ditherLevel is from a 4x4 Bayer matrix, strictly between 0 and 1. The shadow
// filter is as wide, and blurs the pattern into a partial shadow.
float ditherLevel(uvec2 pixel) {
    uvec2 digits = uvec2(pixel.x ^ pixel.y, pixel.y);
    uvec2 low = digits & 1u, high = (digits >> 1) & 1u;
    return (float(8u * low.x + 4u * low.y + 2u * high.x + high.y) + 0.5) / 16.0;
}

bool writesDepth(float alpha) {
    if (sinterIsLightView()) {
        return alpha > ditherLevel(uvec2(gl_FragCoord.xy));
    }
    // A prepass must leave out whatever the scene shows through.
    bool covers = SINTER_BLEND == SINTER_BLEND_OPAQUE || SINTER_BLEND == SINTER_BLEND_ALPHA || SINTER_BLEND == SINTER_BLEND_PREMULTIPLIED;
    return covers && alpha > 0.999;
}

void main() {
    Surface s = bareSurface();
    bool cut = isCut(s);
    if (SINTER_USES_ALPHA) {
        surface(s);
        cut = cut || !writesDepth(s.alpha);
    }
    if (cut) {
        discard;
    }
}
