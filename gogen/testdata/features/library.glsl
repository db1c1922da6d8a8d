#version 450
struct Ray { vec3 origin; float lengths[2]; };
float gain = 2.0;
vec2 derived = vec2(gain, sqrt(gain * 8.0));
uint seed = 7u;
uniform Params { mat3 turn; float scale; };
uniform sampler2D heights;
buffer Log { uint count; float entries[]; };

float helper(float x);
float wave(float x, float t) { return gain * sin(x + t); }
float wave(vec2 p) { return helper(p.x) + p.y; }
float useDerived(float x) { return x * derived.y; }
void advance(inout Ray ray, vec3 by, out float moved, out mat2 m) { ray.origin += by; moved = length(by); m = mat2(1, 2, 3, 4); }
float spoil(Ray ray, vec2 v) { ray.lengths[0] = 9.0; v.x = 9.0; return ray.lengths[0] + v.x; }
uint random() { return seed = seed * 3u + 1u; }
vec3 turned(vec3 v) { return turn * v * scale; }
float height(vec2 uv) { return texture(heights, uv).r; }
void record(float x) { entries[atomicAdd(count, 1u)] = x; }
float entry(int i) { return entries[i] + float(entries.length()); }
ivec4 unsafe(int x, int y) {
    int small[2] = int[](5, 6);
    small[y - 9] = 7;
    return ivec4(x / y + x % y + int(uint(x) / uint(y)), small[x], ivec2(3, 4)[y - 1], 1 << x);
}
float range(float func, float len, float cpu, float float32, float type) { float min = func + len; return min * cpu + float32 + type; }
float farOut() { float big = 1e38; return big * big - 1.0 / 0.0; }
