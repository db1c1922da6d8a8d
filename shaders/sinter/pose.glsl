// For layers that work in the mesh's space, while Vertex is in the world's.
#ifndef SINTER_POSE_GLSL
#define SINTER_POSE_GLSL

#include <sinter/unit.glsl>

// sinterHandedness is -1 for a matrix that mirrors, and otherwise 1.
float sinterHandedness(mat3 m) {
    return dot(m[0], cross(m[1], m[2])) < 0.0 ? -1.0 : 1.0;
}

// sinterNormalMatrix is the inverse transpose, up to a positive factor. Unlike
// that, it exists for a matrix that flattens.
mat3 sinterNormalMatrix(mat3 m) {
    return mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])) * sinterHandedness(m);
}

// sinterMeshNormal takes a normal from the world back to the mesh.
vec3 sinterMeshNormal(mat3 model, vec3 normal) {
    return sinterUnit(normal * model, vec3(0.0));
}

// sinterMeshTangent does the same for a tangent.
vec3 sinterMeshTangent(mat3 model, vec3 tangent) {
    return sinterUnit(tangent * sinterNormalMatrix(model), vec3(0.0));
}

// sinterMeshOffset does the same for a difference of positions. It is zero where
// the model flattens the mesh, so that there is no way back.
vec3 sinterMeshOffset(mat3 model, vec3 offset) {
    float volume = abs(dot(model[0], cross(model[1], model[2])));
    return volume > 1e-30 ? offset * sinterNormalMatrix(model) / volume : vec3(0.0);
}

#endif
