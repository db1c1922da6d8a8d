#version 450
// Layer: plays a sheet of frames, row by row from the top left, in every map and
// cut-out of the material. The mesh's UVs from 0 to 1 cover one frame.
#include <sinter/surface.glsl>

uniform Params {
    int   columns;  // @default 4 @range 1 4096
    int   rows;     // @default 4 @range 1 4096
    int   frames;   // @default 0 @min 0
    float rate;     // @default 12 @range -1000 1000
    float start;    // @default 0
};

void moveUV(inout Surface s) {
    int count = frames > 0 ? min(frames, columns * rows) : columns * rows;
    // Integers, since a float's division may round a frame into its neighbour.
    int passed = int(floor(start + rate * s.time));
    int shown = passed >= 0 ? passed % count : count - 1 - (-1 - passed) % count;
    s.uv = (clamp(s.uv, 0.0, 1.0) + vec2(shown % columns, shown / columns)) / vec2(columns, rows);
}
