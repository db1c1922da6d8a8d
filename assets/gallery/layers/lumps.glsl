#version 450
// Turns a ball into a boulder. Its shadow follows, as with any displacement.
#include <sinter/surface.glsl>

uniform Params {
    float height;  // @default 0.55 @range 0 2
    float scale;   // @default 1.3 @range 0 100
};

float fbmOctaves(vec3 p, int octaves);

float lump(vec3 p) {
    return height * (fbmOctaves(p * scale + 4.0, 3) - 0.5);
}

void displace(inout Vertex v) {
    const vec2 STEP = vec2(0.02, 0.0);
    vec3 p = v.localPosition;
    float here = lump(p), size = length(v.model[0].xyz);
    vec3 slope = mat3(v.model) * (vec3(lump(p + STEP.xyy), lump(p + STEP.yxy), lump(p + STEP.yyx)) - here) / (STEP.x * size);
    v.position += v.normal * here * size;
    v.normal = normalize(v.normal - slope + v.normal * dot(slope, v.normal));
}
