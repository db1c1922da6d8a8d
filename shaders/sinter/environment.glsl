#version 450
// Library: the environment light that the engine supplies to sinter/lit.
// scene.NewEnvironment makes the data.
#include <sinter/frame.glsl>

layout(set = 0, binding = 2) uniform samplerCube environmentMap;

vec3 environmentDiffuse(vec3 normal) {
    vec3 n = normal;
    vec4 light = frame.irradiance[0]
               + frame.irradiance[1] * n.x + frame.irradiance[2] * n.y + frame.irradiance[3] * n.z
               + frame.irradiance[4] * (n.x * n.y) + frame.irradiance[5] * (n.y * n.z) + frame.irradiance[6] * (n.z * n.x)
               + frame.irradiance[7] * (3.0 * n.z * n.z - 1.0) + frame.irradiance[8] * (n.x * n.x - n.y * n.y);
    return max(light.rgb, 0.0);
}

// The map's levels run from a mirror to roughness 1, closer together at the
// smooth end, where the eye tells them apart.
vec3 environmentSpecular(vec3 direction, float roughness) {
    float last = float(textureQueryLevels(environmentMap) - 1);
    return textureLod(environmentMap, direction, last * roughness * (2.0 - roughness)).rgb;
}
