// Each invocation appends to its own row of exact words and of floats.
layout(local_size_x = 16) in;
const int ROW = 400;
layout(set = 0, binding = 0) buffer Output { uint exact[16 * ROW]; float near[16 * ROW]; } result;

uint words = 0, floats = 0, seed = gl_LocalInvocationIndex * 977u + 5u;

void put(uint x) { result.exact[gl_LocalInvocationIndex * ROW + words++] = x; }
void put(int x) { put(uint(x)); }
void put(bool x) { put(uint(x)); }
void put(float x) { result.near[gl_LocalInvocationIndex * ROW + floats++] = x; }
void put(ivec3 v) { put(v.x); put(v.y); put(v.z); }
void put(vec2 v) { put(v.x); put(v.y); }
void put(vec3 v) { put(v.xy); put(v.z); }
void put(vec4 v) { put(v.xy); put(v.zw); }
void put(mat3 m) { for (int i = 0; i < 3; i++) put(m[i]); }
void put(mat4 m) { for (int i = 0; i < 4; i++) put(m[i]); }

uint anyUint() { seed = seed * 747796405u + 2891336453u; return seed ^ seed >> 15; }
int anyInt() { return int(anyUint()); }
float unit() { return float(anyUint() % 900u + 50u) / 1000.0; }
float signed_() { return unit() * 2.0 - 1.0; }
vec3 any3() { return vec3(signed_(), signed_(), signed_()); }
vec4 any4() { return vec4(any3(), signed_()); }
