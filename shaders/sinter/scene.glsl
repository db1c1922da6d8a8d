// What was drawn opaque, for layers that refract it or fade where they meet it.
// The host sets the two textures if it can. A material has only those that it uses.
#ifndef SINTER_SCENE_GLSL
#define SINTER_SCENE_GLSL

#include <sinter/eye.glsl>
#include <sinter/frame.glsl>
#include <sinter/lighting.glsl>
#include <sinter/unit.glsl>
#include <sinter/volume.glsl>

// Linear light, before exposure and tone mapping.
uniform sampler2D sceneColor;  // @global @default transparent @wrap clamp
// The depth buffer, reversed or not.
uniform sampler2D sceneDepth;  // @global @default transparent @wrap clamp @filter nearest

// SCENE_FAR is the distance to the scene where nothing was drawn, or nothing is known.
const float SCENE_FAR = 1e9;

// hasSceneColor reports whether the host has set sceneColor.
bool hasSceneColor() {
    return textureSize(sceneColor, 0) != ivec2(1) || textureLod(sceneColor, vec2(0.5), 0.0) != vec4(0.0);
}

// sceneUV is where a position in the world appears in the two textures, or the nearest place in them.
vec2 sceneUV(vec3 position) {
    vec4 clip = frame.viewProjection * vec4(position, 1.0);
    return clamp(clip.xy / max(clip.w, 1e-6) * 0.5 + 0.5, 0.0, 1.0);
}

// sceneDistance is how far the ray from the eye goes on from a position until it
// meets the scene, in world units. It is negative if the scene is in front.
float sceneDistance(vec3 position) {
    // Not every device can filter depths, and a mean of two is no surface's.
    ivec2 size = textureSize(sceneDepth, 0);
    float depth = texelFetch(sceneDepth, min(ivec2(sceneUV(position) * vec2(size)), size - 1), 0).r;
    // 0 and 1 are what a buffer is cleared to. A shadow map's rays are not the camera's.
    if (depth <= 0.0 || depth >= 1.0 || sinterIsLightView()) {
        return SCENE_FAR;
    }

    // Clip space is linear along the ray, so z = depth * w has one solution.
    vec4 start = frame.viewProjection * vec4(position, 1.0);
    vec4 stride = frame.viewProjection * vec4(-sinterUnit(sinterTowardsEye(position), vec3(0.0)), 0.0);
    float closing = stride.z - depth * stride.w;
    return closing == 0.0 ? SCENE_FAR : clamp((depth * start.w - start.z) / closing, -SCENE_FAR, SCENE_FAR);
}

// scenePosition is the point of the scene that is seen through a position.
vec3 scenePosition(vec3 position) {
    return position - sinterUnit(sinterTowardsEye(position), vec3(0.0)) * sceneDistance(position);
}

// sceneLight is the light of the scene that is seen through a position. A blur of 1 averages all of it.
vec3 sceneLight(vec3 position, float blur) {
    ivec2 size = textureSize(sceneColor, 0);
    return textureLod(sceneColor, sceneUV(position), blur * log2(float(max(size.x, size.y)))).rgb;
}

// sinterLightBehind is refractedScene for one index of refraction.
vec3 sinterLightBehind(Surface s, float ior) {
    vec3 ray = sinterRefracted(s, sinterUnit(s.normal, s.geometricNormal), ior);
    float blur = clamp(s.roughness, 0.0, 1.0) * sinterScattering(ior);
    if (hasSceneColor()) {
        return sceneLight(s.position + ray * max(s.thickness, 0.0), blur);
    }
    // The far side of a thin wall undoes what the near side bent.
    return environmentSpecular(s.thickness > 0.0 ? sinterUnit(ray, -s.view) : -s.view, blur);
}

// refractedScene is the light that arrives from behind a surface, for
// Surface.transmitted. Set normal, roughness, ior, thickness and dispersion
// first. Without sceneColor it is the environment's, so it needs sinter/lit.
vec3 refractedScene(Surface s) {
    vec3 light = sinterLightBehind(s, s.ior);
    if (s.dispersion > 0.0 && s.ior > 1.0) {
        // KHR_materials_dispersion: the value is 20 over the Abbe number.
        float spread = (s.ior - 1.0) * s.dispersion / 40.0;
        light.r = sinterLightBehind(s, max(s.ior - spread, 1.0)).r;
        light.b = sinterLightBehind(s, s.ior + spread).b;
    }
    return light;
}

#endif
