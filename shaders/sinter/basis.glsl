// The directions at a fragment, from interpolants that may lack a normal or a
// tangent, or be those of a mirrored object. Include it after the interpolants.
// Every material pays for this code, so each direction is normalised only once.
#ifndef SINTER_BASIS_GLSL
#define SINTER_BASIS_GLSL

#include <sinter/eye.glsl>
#include <sinter/frame.glsl>
#include <sinter/mirror.glsl>
#include <sinter/unit.glsl>

// sinterFacing is negative for a direction that points away from the eye.
float sinterFacing(vec3 direction, vec3 view) {
#ifdef SINTER_CAMERA_PASS
    return sinterAlongCameraRay(direction, view);
#else
    return dot(direction, sinterTowardsEye(worldPosition));
#endif
}

// sinterNormal returns the unit normal on the side that is seen, and says whether that is
// the outside. face is a normal of the flat triangle, of any length and to either side.
//
// A mirror reverses the winding, and no shader can tell whether the pipeline has put
// that right. So on a mirrored object, a normal that clearly points to one side of the
// triangle overrules gl_FrontFacing. Nothing here depends on the material's culling,
// so that materials which differ only in that have the same code.
vec3 sinterNormal(vec3 face, vec3 view, out bool seesOutside) {
    vec3 normal = worldNormal;
    float squared = dot(normal, normal);
    bool given = squared > 1e-30;  // a NaN counts as none
    bool mirrored = abs(worldTangent.w) > 1.0 + 0.5 * SINTER_MIRROR_MARK;
    float facing = sinterFacing(face, view);

    // A normal that lies in the triangle, as on a card of grass, points to neither side.
    float agreement = dot(face, normal);
    bool clear = agreement * agreement > 0.0025 * dot(face, face) * squared;
    float side = mix(gl_FrontFacing ? 1.0 : -1.0, agreement * facing, all(bvec2(mirrored, clear)));
    seesOutside = !(side < 0.0);

    // Without normals a mesh is shaded flat, as in glTF. Points and lines have no face either.
    normal = mix(face + view * 1e-18, normal, bvec3(given));
    float scale = inversesqrt(dot(normal, normal));
    return normal * (mix(facing, side, given) < 0.0 ? -scale : scale);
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
