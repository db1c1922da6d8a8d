#version 450
// Layer: sinks the low parts of a height map into the surface, by moving the UVs
// of every map and cut-out to where the eye's ray meets the relief. White is level
// with the mesh, and black is depth below it, in widths of the map.
#include <sinter/surface.glsl>

uniform Params {
    vec2  uvScale;   // @default 1 1
    vec2  uvOffset;  // @default 0 0
    float depth;     // @default 0.04 @range 0 1
    int   steps;     // @default 16 @range 1 256
};
uniform sampler2D heightMap;  // @default white

void moveUV(inout Surface s) {
    // How far the ray crosses the mesh's UVs on its way to the bottom. Near the
    // silhouette it would cross the whole map.
    vec2 slant = vec2(-dot(s.view, s.tangent), dot(s.view, s.bitangent)) / max(dot(s.view, s.geometricNormal), 0.2);
    vec2 crossed = slant * depth / max(abs(uvScale), 1e-6);

    // Neighbouring pixels leave the loop at different steps, so derivatives come first.
    vec2 top = s.uv * uvScale + uvOffset;
    vec2 dx = dFdx(top);
    vec2 dy = dFdy(top);

    int count = clamp(steps, 1, 256);  // bytes from a host are not checked, and could hang the GPU
    float stride = 1.0 / float(count);
    float sunk = 0.0;
    float above = 1.0 - textureGrad(heightMap, top, dx, dy).r;
    for (int i = 1; i <= count && above > 0.0; i++) {
        float next = float(i) * stride;
        float nextAbove = 1.0 - textureGrad(heightMap, top + crossed * uvScale * next, dx, dy).r - next;
        // Between two samples the relief is taken as straight.
        sunk = nextAbove > 0.0 ? next : sunk + stride * above / (above - nextAbove);
        above = nextAbove;
    }
    s.uv += crossed * sunk;
}
