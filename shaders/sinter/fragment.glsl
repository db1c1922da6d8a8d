// What the fragment main modules have in common.
#include <sinter/frame.glsl>
#include <sinter/surface.glsl>

#define INTERPOLANT in
#include <sinter/interpolants.glsl>
#include <sinter/basis.glsl>

void cutout(Surface s, inout bool cut);

// bareSurface is the surface before any layer.
Surface bareSurface() {
    // Derivatives come first, while every pixel of the quad is still on one path.
    vec3 dx = dFdx(worldPosition), dy = dFdy(worldPosition);
    vec2 uvDx = dFdx(meshUV), uvDy = dFdy(meshUV);

    vec3 view = sinterUnit(frame.cameraPosition - worldPosition, vec3(0.0, 0.0, 1.0));
    bool outside = sinterSeesOutside(worldNormal, dx, dy);
    float side = outside ? 1.0 : -1.0;
    vec3 n = sinterNormal(dx, dy, view, side);
    vec4 t = sinterTangent(n, dx, dy, uvDx, uvDy);

    Surface s;
    s.position = worldPosition;
    s.localPosition = meshPosition;
    s.geometricNormal = n * side;
    s.tangent = t.xyz * side;
    s.bitangent = cross(n, t.xyz) * t.w * side;
    s.view = view;
    s.pixel = gl_FragCoord.xy;
    s.time = frame.time;
    s.instance = meshInstance;
    s.frontFacing = outside;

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
