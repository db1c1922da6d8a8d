// The body of the vertex main modules: the engine's mesh and push constants in,
// what interpolants.glsl lists out.
#include <sinter/frame.glsl>
#include <sinter/mirror.glsl>
#include <sinter/surface.glsl>
#include <sinter/unit.glsl>

#define INTERPOLANT out
#include <sinter/interpolants.glsl>

layout(push_constant) uniform Object {
    mat4 model;
} object;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 uv;

// Equal in every pass, so that the depth pass can serve as a prepass.
invariant gl_Position;

void displace(inout Vertex v);

Vertex meshVertex() {
    mat3 m = mat3(object.model);
    // The cofactors turn normals as the inverse transpose does, up to scale and sign.
    mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    float mirrored = dot(m[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;

    Vertex v;
    v.position = (object.model * vec4(position, 1.0)).xyz;
    v.normal = sinterUnit(cofactors * normal, vec3(0.0)) * mirrored;
    v.tangent = vec4(sinterUnit(m * tangent.xyz, vec3(0.0)), tangent.w < 0.0 ? -mirrored : mirrored);
    v.uv = uv;
    v.localPosition = position;
    v.model = object.model;
    v.time = frame.time;
    v.instance = gl_InstanceIndex;
    v.index = gl_VertexIndex;
    displace(v);

    gl_Position = frame.viewProjection * vec4(v.position, 1.0);
    worldPosition = v.position;
    // A NaN from a layer would spread over every triangle at this vertex.
    worldNormal = sinterUnit(v.normal, vec3(0.0));
    float mark = mirrored < 0.0 ? 1.0 + SINTER_MIRROR_MARK : 1.0;
    worldTangent = vec4(sinterUnit(v.tangent.xyz, vec3(0.0)), v.tangent.w < 0.0 ? -mark : mark);
    meshUV = v.uv;
    meshPosition = position;
    meshInstance = gl_InstanceIndex;
    return v;
}
