// What the vertex main modules pass on. INTERPOLANT is `out` there and `in` in
// the fragment main modules.
layout(location = 0) INTERPOLANT vec3 worldPosition;
layout(location = 1) INTERPOLANT vec3 worldNormal;
layout(location = 2) INTERPOLANT vec4 worldTangent;
layout(location = 3) INTERPOLANT vec2 meshUV;
layout(location = 4) INTERPOLANT vec3 meshPosition;
layout(location = 5) flat INTERPOLANT int meshInstance;
