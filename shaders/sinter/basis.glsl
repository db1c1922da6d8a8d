// The directions at a fragment, from interpolants that may lack a normal or a
// tangent, or be those of a mirrored object. Include it after the interpolants.
// Every material pays for this code, so each direction is normalised only once.
#ifndef SINTER_BASIS_GLSL
#define SINTER_BASIS_GLSL

#include <sinter/eye.glsl>
#include <sinter/frame.glsl>
#include <sinter/mirror.glsl>
#include <sinter/state.glsl>
#include <sinter/unit.glsl>

// sinterSeenFace turns a normal of the flat triangle to the side that is seen. It
// is neither unit nor zero: points and lines, which have no face, take view.
vec3 sinterSeenFace(vec3 face, vec3 view) {
    vec3 towards = view;
    if (SINTER_CULL == SINTER_CULL_NONE) {
        // Here the face may decide which side is the outside, so the ray must be exact.
#ifdef SINTER_CAMERA_PASS
        towards = sinterTowardsCamera(view);
#else
        towards = sinterTowardsEye(worldPosition);
#endif
    }
    return face * (dot(face, towards) < 0.0 ? -1.0 : 1.0) + view * 1e-18;
}

// sinterSeesOutside is gl_FrontFacing, put right for mirrored objects. A mirror
// reverses the winding, which a one-sided material's pipeline must undo to be
// drawn at all. A two-sided one's may or may not, and no shader can tell, so
// there the outside is where the mesh's normal points.
bool sinterSeesOutside(vec3 seenFace) {
    if (SINTER_CULL != SINTER_CULL_NONE) {
        return gl_FrontFacing;
    }
    bool mirrored = abs(worldTangent.w) > 1.0 + 0.5 * SINTER_MIRROR_MARK;
    // A normal that lies in the triangle, as on a card of grass, points to neither side.
    float agreement = dot(seenFace, worldNormal);
    float least = 0.05 * sqrt(dot(seenFace, seenFace) * dot(worldNormal, worldNormal));
    bool outsideIfMirrored = gl_FrontFacing ? agreement > least : agreement >= -least;
    return mix(gl_FrontFacing, outsideIfMirrored, mirrored);
}

// sinterNormal returns the unit normal on the side that is seen. side is -1 where that is the inside.
vec3 sinterNormal(vec3 seenFace, float side) {
    // Without normals a mesh is shaded flat, as in glTF. A NaN counts as none.
    bool given = dot(worldNormal, worldNormal) > 1e-30;
    return normalize(mix(seenFace, worldNormal * side, bvec3(given)));
}

// sinterTangent returns a unit tangent at right angles to the outside's normal,
// with the bitangent's sign in w. It is the mesh's if that is usable, or else
// follows the texture coordinates, or else is arbitrary.
vec4 sinterTangent(vec3 n, vec3 dx, vec3 dy, vec2 uvDx, vec2 uvDy) {
    vec4 t = vec4(worldTangent.xyz - n * dot(n, worldTangent.xyz), worldTangent.w);
    if (!(dot(t.xyz, t.xyz) > 1e-8)) {
        // The position's slope along u, up to a positive factor.
        float turn = sign(uvDx.x * uvDy.y - uvDy.x * uvDx.y);
        vec3 alongU = dx * (uvDy.y * turn) - dy * (uvDx.y * turn);
        alongU -= n * dot(n, alongU);
        vec3 arbitrary = abs(n.y) < 0.9 ? vec3(-n.z, 0.0, n.x) : vec3(0.0, n.z, -n.y);
        t.xyz = mix(arbitrary, alongU, bvec3(dot(alongU, alongU) > 1e-36));
        // glTF's bitangent points to the top of a texture, where v is least.
        t.w = -turn * dot(n, cross(dx, dy));
    }
    return vec4(normalize(t.xyz), t.w < 0.0 ? -1.0 : 1.0);
}

#endif
