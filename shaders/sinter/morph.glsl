#version 450
// Layer: adds morph targets to the mesh, each times its weight, as glTF does.
// Stack it first.
#include <sinter/surface.glsl>
#include <sinter/pose.glsl>

// Arrays, unlike vec3, leave no gaps.
struct Delta {
    float position[3];
    float normal[3];
    float tangent[3];
};

// Target by target, so that neighbouring vertices read neighbouring memory.
readonly buffer Deltas { Delta items[]; } deltas;
readonly buffer Weights { float items[]; } weights;

uniform Params {
    uint vertexCount;  // in each target
    int  firstVertex;  // the gl_VertexIndex of the mesh's first
};

vec3 vectorOf(float a[3]) { return vec3(a[0], a[1], a[2]); }

void displace(inout Vertex v) {
    uint vertex = uint(v.index - firstVertex);
    if (vertex >= vertexCount) {
        return;
    }
    uint targets = min(uint(weights.items.length()), uint(deltas.items.length()) / vertexCount);
    vec3 position = vec3(0.0);
    vec3 normal = vec3(0.0);
    vec3 tangent = vec3(0.0);
    for (uint target = 0u; target < targets; target++) {
        float weight = weights.items[target];
        if (weight != 0.0) {
            Delta delta = deltas.items[target * vertexCount + vertex];
            position += weight * vectorOf(delta.position);
            normal += weight * vectorOf(delta.normal);
            tangent += weight * vectorOf(delta.tangent);
        }
    }

    mat3 model = mat3(v.model);
    v.position += model * position;
    // A mesh without normals or tangents stays without.
    if (v.normal != vec3(0.0)) {
        v.normal = sinterUnit(sinterNormalMatrix(model) * (sinterMeshNormal(model, v.normal) + normal), v.normal);
    }
    vec3 meshTangent = sinterMeshTangent(model, v.tangent.xyz);
    if (meshTangent != vec3(0.0)) {
        v.tangent.xyz = sinterUnit(model * (meshTangent + tangent), v.tangent.xyz);
    }
}
