// What the fragment main modules have in common.
#include <sinter/frame.glsl>
#include <sinter/surface.glsl>

#define INTERPOLANT in
#include <sinter/interpolants.glsl>

void cutout(Surface s, inout bool cut);

// bareSurface is the surface before any layer.
Surface bareSurface() {
    vec3 n = normalize(worldNormal);
    vec3 t = worldTangent.xyz - n * dot(n, worldTangent.xyz);
    // A mesh with zero tangents gets arbitrary ones, not NaN.
    t = normalize(dot(t, t) > 1e-8 ? t : cross(n, abs(n.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0)));
    float side = gl_FrontFacing ? 1.0 : -1.0;

    Surface s;
    s.position = worldPosition;
    s.localPosition = meshPosition;
    s.geometricNormal = n * side;
    s.tangent = t * side;
    s.bitangent = cross(n, t) * (worldTangent.w < 0.0 ? -side : side);
    s.view = normalize(frame.cameraPosition - worldPosition);
    s.pixel = gl_FragCoord.xy;
    s.time = frame.time;
    s.instance = meshInstance;
    s.frontFacing = gl_FrontFacing;

    s.baseColor = vec3(1.0);
    s.alpha = 1.0;
    s.metallic = 0.0;
    s.roughness = 0.5;
    s.normal = s.geometricNormal;
    s.occlusion = 1.0;
    s.emissive = vec3(0.0);
    s.clearcoat = 0.0;
    s.clearcoatRoughness = 0.0;
    s.clearcoatNormal = s.geometricNormal;
    s.uv = meshUV;
    return s;
}

// isCut asks the layers about the bare surface, so every pass gets one answer.
bool isCut(Surface bare) {
    bool cut = false;
    cutout(bare, cut);
    return cut;
}
