#version 450
// Layer: poses the mesh by up to four joints a vertex, as glTF does. Stack it
// first, or after sinter/morph.
#include <sinter/surface.glsl>
#include <sinter/pose.glsl>

// Each takes the mesh at rest to the posed mesh. The model matrix applies after it.
readonly buffer Joints { mat4 items[]; } joints;

void displace(inout Vertex v) {
    mat4x3 skin = mat4x3(0.0);
    float total = 0.0;
    for (int i = 0; i < 4; i++) {
        if (v.weights[i] > 0.0 && v.joints[i] < uint(joints.items.length())) {
            skin += v.weights[i] * mat4x3(joints.items[v.joints[i]]);
            total += v.weights[i];
        }
    }
    if (total < 1e-12) {
        return;
    }
    // Weights that were rounded to bytes seldom add up to 1.
    skin /= total;

    // Only what earlier layers added goes back through the model matrix, so the
    // mesh's own position loses no precision far from the origin.
    mat3 model = mat3(v.model);
    vec3 added = v.position - (v.model * vec4(v.localPosition, 1.0)).xyz;
    vec3 position = v.localPosition + sinterMeshOffset(model, added);
    v.position = (v.model * vec4(skin * vec4(position, 1.0), 1.0)).xyz;

    mat3 turn = mat3(skin);
    vec3 normal = sinterUnit(sinterNormalMatrix(turn) * sinterMeshNormal(model, v.normal), vec3(0.0));
    v.normal = sinterUnit(sinterNormalMatrix(model) * normal, v.normal);
    v.tangent.xyz = sinterUnit(model * (turn * sinterMeshTangent(model, v.tangent.xyz)), vec3(0.0));
    v.tangent.w *= sinterHandedness(turn);
}
