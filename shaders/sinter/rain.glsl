#version 450
// Layer: sinter/wetness by the one global `rain`, for all the materials that stack it.
#include <sinter/wetting.glsl>

uniform Params {
    float rain;       // @global @default 0 @range 0 1
    float exposure;   // @default 1 @range 0 1
    float drops;      // @default 0.5 @range 0 1
    float dropScale;  // @default 14 @range 0 1000
    float puddles;    // @default 0.4 @range 0 1
};

void surface(inout Surface s) {
    float amount = rain * exposure;
    if (amount > 0.0) {  // the same for a whole draw, so derivatives hold inside
        wetten(s, amount, drops, dropScale, puddles);
    }
}
