#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#include "record.glsl"
void main() {
    uint u = anyUint();
    int i = anyInt();
    int64_t wide = int64_t(i) * int64_t(u) >> 7;
    put(int(wide >> 32)); put(int(wide / 1000l)); put(uint(pack64(uvec2(u, i)) >> 20)); put(unpack32(wide).y);
    int16_t narrow = int16_t(i) * 3s;
    put(int(narrow)); put(uint(uint8_t(u) + uint8_t(200))); put(int(int8_t(i) >> 2)); put(pack32(u8vec4(u, 1, i, 3)));
    f16vec2 h = f16vec2(any3().xy);
    put(vec2(h * h.yx + 0.5hf)); put(float(max(h.x, h.y))); put(h.x < h.y);
    double d = double(unit());
    put(float(sqrt(d) / 3.0LF + fract(d * 7.0LF)));
}
