#version 450
#include "record.glsl"
struct Part { vec3 at; int counts[3]; };
const int PRIMES[5] = int[](2, 3, 5, 7, 11);
layout(constant_id = 0) const int LENGTH = 3;
int calls = 10;

int spoil(int x, Part p) { x += 5; p.counts[1] = x; calls++; return x + p.counts[0]; }
void swap(inout ivec3 a, inout ivec3 b) { ivec3 t = a; a = b; b = t; }
void split(int x, out int low, out Part p) { low = x & 7; p = Part(vec3(x), int[](x, x + 1, x + 2)); }
int search(int n) {
    for (int i = 0; i < 9; i++)
        for (int j = 0; j < 9; j++) {
            if (j > i) break;
            if ((i + j) % 3 == 0) continue;
            if (i * j > n) return i * 10 + j;
        }
    return -1;
}
void main() {
    int n = int(gl_LocalInvocationIndex), low;
    Part p; split(n, low, p);
    put(spoil(n, p)); put(n); put(p.counts[1]); put(low); put(calls++ + spoil(calls, p) + calls);
    ivec3 a = ivec3(n, 1, 2), b = a.zxy * 3;
    for (int i = 0; i < n; i++) { swap(a, b); a = a.yzx; }
    put(a); put(b); put(search(n * 4));
    int x = 1, y = 2, last = 0;
    do { int t = x; last = x; x = y; y = t + y; } while (x < n * 5);
    put(ivec3(x, y, last));
    for (int i = 0, k = 9; i < n; i++, k += 2) {
        switch (i % 5) {
        case 0: x += k;
        case 1: x *= 3; if (x > 400) break; y++;
        default: y -= i; break;
        case 3: continue;
        case 4: if (y < 0) { x = -x; continue; }
        }
        last ^= x + y;
    }
    put(ivec3(x, y, last));
    int sized[LENGTH * 2];
    for (int i = 0; i < sized.length(); i++) sized[i] = PRIMES[(i + n) % 5];
    Part before = p;
    p.counts[n % 3] = sized[n % 6];
    put(before.counts[n % 3]); put(p.counts[n % 3]);
    int carried;
    while (true) { if (low == (n & 7)) carried = low * 3; if (++low > 9 && spoil(low, p) > 0) break; }
    put(carried); put(calls); put(n > 4 && spoil(1, p) > 12 || n == 1); put(n < 8 ? p.at : vec3(a));
}
