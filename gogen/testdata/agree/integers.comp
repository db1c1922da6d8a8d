#version 450
#include "record.glsl"
void main() {
    uint u = anyUint(), v = anyUint() >> 12 | 1u, carry, high, low;
    int i = anyInt(), j = int(v), n = int(u & 15u), k = int(v >> 3 & 15u);
    put(u + v); put(u - v); put(u * v); put(u / v); put(u % v); put(u / 7u);
    put(i / j); put(i / -3); put(abs(i) % j); put(-i); put(~i); put(sign(i));
    put(u << n); put(u >> n); put(i >> n); put(1 << n); put(i & j | i ^ j);
    put(min(i, j)); put(max(u, v)); put(clamp(i, -j, j)); put(clamp(u, 5u, v + 5u));
    put(bitCount(i)); put(bitfieldReverse(u)); put(findLSB(u)); put(findMSB(u)); put(findMSB(i)); put(findLSB(u & 0u));
    put(bitfieldExtract(i, n, k)); put(bitfieldExtract(u, n, k)); put(bitfieldInsert(u, v, n, k));
    put(uaddCarry(u, uint(i), carry)); put(carry); put(usubBorrow(u, uint(i), carry)); put(carry);
    umulExtended(u, v, high, low); put(high); put(low);
    int top, bottom; imulExtended(i, -j, top, bottom); put(top); put(bottom);
    put(i < j); put(u < v); put(i >= j); put(i == j || i == j); put(i != 1 || i != 2);
    ivec3 a = ivec3(i, j, n);
    put(a * a.zxy - 3); put(any(lessThan(a, a.yzx))); put(all(notEqual(a, a.yzx))); put(mix(a, -a, lessThan(a, ivec3(9))));
    vec4 f = round(any4() * 64.0) / 64.0 + 1.0 / 1024.0;
    put(packUnorm4x8(f)); put(packSnorm4x8(f)); put(packUnorm2x16(f.xy)); put(packSnorm2x16(f.xy)); put(packHalf2x16(f.zw));
    put(unpackUnorm4x8(u)); put(unpackSnorm4x8(u)); put(unpackUnorm2x16(u)); put(unpackSnorm2x16(u)); put(unpackHalf2x16(u & 0xbfffbfffu));
    put(floatBitsToInt(f.x)); put(uintBitsToFloat(u >> 9 | 0x3f800000u)); put(int(f.y * 100.0)); put(uint(abs(f.z) * 100.0));
    uvec2 halves = unpackDouble2x32(double(f.x) * 3.0LF); put(halves.y); put(float(packDouble2x32(halves)));
}
