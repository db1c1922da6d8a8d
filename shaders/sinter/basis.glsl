// The directions at a fragment, from interpolants that may lack a normal or a
// tangent, or be those of a mirrored object. Include it after the interpolants.
#ifndef SINTER_BASIS_GLSL
#define SINTER_BASIS_GLSL

#include <sinter/frame.glsl>
#include <sinter/mirror.glsl>
#include <sinter/state.glsl>
#include <sinter/unit.glsl>

// sinterIsLightView reports whether the frame came from scene.Frame.FromLight.
bool sinterIsLightView() {
    return frame.viewProjection == frame.shadowViewProjection;
}

// sinterTowardsEye points back along the ray through this pixel, and is not unit.
// It works from the matrix, since cameraPosition is not the eye of a shadow map
// or of a view without perspective.
vec3 sinterTowardsEye() {
    mat4 rows = transpose(frame.viewProjection);
    vec4 clip = frame.viewProjection * vec4(worldPosition, 1.0);
    vec3 ray = cross(rows[0].xyz * clip.w - rows[3].xyz * clip.x, rows[1].xyz * clip.w - rows[3].xyz * clip.y);
    vec3 away = rows[3].xyz;
    if (away == vec3(0.0)) {
        // Depth alone does not say: a camera's may be reversed.
        away = sinterIsLightView() ? rows[2].xyz : worldPosition - frame.cameraPosition;
    }
    return dot(ray, away) > 0.0 ? -ray : ray;
}

// sinterFace is the flat triangle's normal on the side that a direction points
// to, from the position's derivatives. It is not unit. Points take the direction itself.
vec3 sinterFace(vec3 dx, vec3 dy, vec3 towards) {
    vec3 face = cross(dx, dy);
    float agreement = dot(face, towards);
    return mix(face * sign(agreement), towards, bvec3(agreement == 0.0));
}

// sinterSeesOutside is gl_FrontFacing, put right for mirrored objects. A mirror
// reverses the winding, which a one-sided material's pipeline must undo to be
// drawn at all. A two-sided one's may or may not, and no shader can tell, so
// there the outside is where the mesh's normal points.
bool sinterSeesOutside(vec3 normal, vec3 dx, vec3 dy) {
    if (SINTER_CULL == SINTER_CULL_NONE) {
        bool mirrored = worldTangent.w != 0.0 && abs(abs(worldTangent.w) - 1.0) > 0.5 * SINTER_MIRROR_MARK;
        if (mirrored) {
            vec3 face = sinterUnit(sinterFace(dx, dy, sinterTowardsEye()), vec3(0.0));
            // A normal that lies in the triangle, as on a card of grass, points to neither side.
            float agreement = dot(face, sinterUnit(normal, vec3(0.0)));
            return abs(agreement) > 0.05 ? agreement > 0.0 : !gl_FrontFacing;
        }
    }
    return gl_FrontFacing;
}

// sinterNormal returns the outside's unit normal. side is -1 where the inside is seen.
vec3 sinterNormal(vec3 dx, vec3 dy, vec3 view, float side) {
    float squared = dot(worldNormal, worldNormal);
    if (squared > 1e-30 && squared < 1e38) {
        return worldNormal * inversesqrt(squared);
    }
    // Without normals a mesh is shaded flat, as in glTF.
    return sinterUnit(sinterFace(dx, dy, view) * side, view);
}

// sinterTangent returns a unit tangent at right angles to the outside's normal,
// with the bitangent's sign in w. It is the mesh's if that is usable, or else
// follows the texture coordinates, or else is arbitrary.
vec4 sinterTangent(vec3 n, vec3 dx, vec3 dy, vec2 uvDx, vec2 uvDy) {
    vec3 given = worldTangent.xyz - n * dot(n, worldTangent.xyz);
    if (dot(given, given) > 1e-8) {
        return vec4(normalize(given), worldTangent.w < 0.0 ? -1.0 : 1.0);
    }

    // The position's slopes along u and v, up to a positive factor.
    float turn = sign(uvDx.x * uvDy.y - uvDy.x * uvDx.y);
    vec3 alongU = (dx * uvDy.y - dy * uvDx.y) * turn;
    vec3 alongV = (dy * uvDx.x - dx * uvDy.x) * turn;
    vec3 arbitrary = normalize(cross(n, abs(n.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0)));
    vec3 t = sinterUnit(alongU - n * dot(n, alongU), arbitrary);
    // glTF's bitangent points to the top of a texture, where v is least.
    return vec4(t, dot(cross(n, t), alongV) > 0.0 ? -1.0 : 1.0);
}

#endif
