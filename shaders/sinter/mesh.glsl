// The body of the vertex main modules: the engine's mesh and push constants in,
// what interpolants.glsl lists out.
//
// Define SINTER_OPTIONAL_INPUTS first to have the mesh's colour, second UVs,
// joints and weights too, and to draw from a table. Without it their names and
// locations are yours.
#include <sinter/frame.glsl>
#include <sinter/mirror.glsl>
#include <sinter/surface.glsl>
#include <sinter/unit.glsl>

#ifndef SINTER_SURFACE_HAS_EXTENSIONS
#undef SINTER_OPTIONAL_INPUTS  // the structs have no members for them
#endif

#define INTERPOLANT out
#include <sinter/interpolants.glsl>

layout(push_constant) uniform Object {
    mat4 model;
} object;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 uv;

#ifdef SINTER_OPTIONAL_INPUTS
layout(location = 4) in vec4  inColor;    // @default 1 1 1 1 @semantic COLOR_0
layout(location = 5) in vec2  inUV1;      // @default 0 0     @semantic TEXCOORD_1
layout(location = 6) in uvec4 inJoints;   // @default 0 0 0 0 @semantic JOINTS_0
layout(location = 7) in vec4  inWeights;  // @default 0 0 0 0 @semantic WEIGHTS_0

layout(location = 6) out vec4 meshColor;  // @semantic COLOR_0
layout(location = 7) out vec2 meshUV1;    // @semantic TEXCOORD_1

// In a table, each object is an instance of a draw, and has no push constants.
layout(constant_id = 2003) const bool SINTER_IN_TABLE = false;  // @state table

layout(location = 8)  in mat4 inModel;  // @default 1  @semantic INSTANCE_MODEL
layout(location = 12) in uint inRow;    // @default 0  @semantic INSTANCE_ROW
layout(location = 13) in int  inCopy;   // @default -1 @semantic COPY

uint sinterRow() {
    return inRow;
}
#endif

// Equal in every pass, so that the depth pass can serve as a prepass.
invariant gl_Position;

void displace(inout Vertex v);

Vertex meshVertex() {
    mat4 model;
    int instance = gl_InstanceIndex;
#ifdef SINTER_OPTIONAL_INPUTS
    if (SINTER_IN_TABLE) {
        model = inModel;
        instance = inCopy < 0 ? instance : inCopy;
    } else
#endif
    model = object.model;

    mat3 m = mat3(model);
    // The cofactors turn normals as the inverse transpose does, up to scale and sign.
    // Two of their three columns share a cross product.
    vec3 third = cross(m[0], m[1]);
    vec3 turned = cross(m[2], m[0] * normal.y - m[1] * normal.x) + third * normal.z;
    float mirrored = dot(m[2], third) < 0.0 ? -1.0 : 1.0;

    Vertex v;
    v.position = (model * vec4(position, 1.0)).xyz;
    v.normal = sinterUnit(turned, vec3(0.0)) * mirrored;
    v.tangent = vec4(sinterUnit(m * tangent.xyz, vec3(0.0)), tangent.w < 0.0 ? -mirrored : mirrored);
    v.uv = uv;
    v.localPosition = position;
    v.model = model;
    v.time = frame.time;
    v.instance = instance;
    v.index = gl_VertexIndex;
#ifdef SINTER_OPTIONAL_INPUTS
    v.color = inColor;
    v.uv1 = inUV1;
    v.joints = inJoints;
    v.weights = inWeights;
#endif
    displace(v);

    gl_Position = frame.viewProjection * vec4(v.position, 1.0);
    worldPosition = v.position;
    // A NaN from a layer would spread over every triangle at this vertex.
    worldNormal = sinterFinite(v.normal);
    float mark = mirrored < 0.0 ? 1.0 + SINTER_MIRROR_MARK : 1.0;
    worldTangent = vec4(sinterFinite(v.tangent.xyz), v.tangent.w < 0.0 ? -mark : mark);
    meshUV = v.uv;
    meshPosition = position;
    meshInstance = instance;
#ifdef SINTER_OPTIONAL_INPUTS
    meshColor = v.color;
    meshUV1 = v.uv1;
#endif
    return v;
}
