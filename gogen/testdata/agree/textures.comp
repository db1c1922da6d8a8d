#version 450
#include "record.glsl"
layout(set = 0, binding = 1) uniform sampler2D flat_;
layout(set = 0, binding = 2) uniform samplerCube cube;
void main() {
    vec2 uv = any3().xy * 2.0;
    put(textureLod(flat_, uv, 0.0)); put(textureLod(flat_, uv, unit() * 3.0)); put(textureLodOffset(flat_, uv, 0.0, ivec2(1, -2)));
    put(textureGrad(flat_, uv, vec2(0.25, 0), vec2(0, 0.125))); put(textureProjLod(flat_, vec3(uv, 2.0), 1.0));
    put(textureGather(flat_, uv + 0.0007, 1)); put(texelFetch(flat_, ivec2(anyUint() & 3u, 1), 1));
    put(ivec3(textureSize(flat_, 1), textureQueryLevels(flat_)));
    for (int i = 0; i < 8; i++) put(textureLod(cube, any3(), 0.0));
}
