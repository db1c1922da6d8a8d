// What the fragment main modules have in common. One that draws only the camera's
// view, and never a shadow map, may define SINTER_CAMERA_PASS for shorter code.
#include <sinter/frame.glsl>
#include <sinter/surface.glsl>

#ifndef SINTER_SURFACE_HAS_EXTENSIONS
#undef SINTER_OPTIONAL_INPUTS  // the structs have no members for them
#endif

#define INTERPOLANT in
#include <sinter/interpolants.glsl>
#include <sinter/basis.glsl>

// As in mesh.glsl, these names and locations are the including module's unless it asks.
#ifdef SINTER_OPTIONAL_INPUTS
layout(location = 6) in vec4 meshColor;  // @default 1 1 1 1 @semantic COLOR_0
layout(location = 7) in vec2 meshUV1;    // @default 0 0     @semantic TEXCOORD_1
#endif

void moveUV(inout Surface s);
void cutout(Surface s, inout bool cut);

// bareSurface is the surface before any surface hook, which is the same in every pass.
Surface bareSurface() {
    // Derivatives come first, while every pixel of the quad is still on one path.
    vec3 dx = dFdx(worldPosition), dy = dFdy(worldPosition);
    vec2 uvDx = dFdx(meshUV), uvDy = dFdy(meshUV);

    // The nudge leaves a direction at the camera itself.
    vec3 view = normalize(frame.cameraPosition - worldPosition + vec3(0.0, 0.0, 1e-18));
    bool outside;
    vec3 n = sinterNormal(cross(dx, dy), view, outside);
    float side = outside ? 1.0 : -1.0;
    vec4 t = sinterTangent(n * side, dx, dy, uvDx, uvDy);

    Surface s;  // what is not set here starts at its @default
    s.position = worldPosition;
    s.localPosition = meshPosition;
    s.geometricNormal = n;
    s.tangent = t.xyz * side;
    s.bitangent = cross(n, t.xyz) * t.w;
    s.view = view;
    s.pixel = gl_FragCoord.xy;
    s.time = frame.time;
    s.instance = meshInstance;
    s.frontFacing = outside;
    s.normal = n;
    s.clearcoatNormal = n;
    s.uv = meshUV;
#ifdef SINTER_OPTIONAL_INPUTS
    s.vertexColor = meshColor;
    s.uv1 = meshUV1;
#endif
#ifndef SINTER_SURFACE_HAS_EXTENSIONS  // nor, then, any @default
    s.baseColor = vec3(1.0);
    s.alpha = 1.0;
    s.metallic = 0.0;
    s.roughness = 0.5;
    s.occlusion = 1.0;
    s.emissive = vec3(0.0);
    s.clearcoat = 0.0;
    s.clearcoatRoughness = 0.0;
#endif

    moveUV(s);
    return s;
}

// isCut asks the layers about the bare surface, so every pass gets one answer.
bool isCut(Surface bare) {
    bool cut = false;
    cutout(bare, cut);
    return cut;
}
