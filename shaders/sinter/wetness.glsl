#version 450
// Layer: rain. Porous surfaces darken, a film of water covers the bumps, drops
// bead on slopes, and level ground gathers puddles. Needs sinter/noise.
#include <sinter/wetting.glsl>

uniform Params {
    float amount;     // @default 1 @range 0 1
    float drops;      // @default 0.5 @range 0 1
    float dropScale;  // @default 14 @range 0 1000
    float puddles;    // @default 0.4 @range 0 1
};

void surface(inout Surface s) {
    wetten(s, amount, drops, dropScale, puddles);
}
