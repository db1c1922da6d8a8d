// The lighting model of sinter/lit. One layer of a material may replace either
// function; sinter/brdf supplies them otherwise.
//
//   vec3 directLight(Surface s, Light light);  once for each light
//   vec3 ambientLight(Surface s);              once, for the environment
//
// Both return the linear light that leaves the surface towards the camera. Any
// number of layers may then change each light's result, whatever the model:
//
//   void adjustLight(Surface s, Light light, inout vec3 color);
#ifndef SINTER_LIGHTING_GLSL
#define SINTER_LIGHTING_GLSL

#include <sinter/surface.glsl>

// @open
struct Light {
    vec3  direction;  // unit, towards the light
    vec3  color;      // what a surface that faces it receives, before shadow
    float shadow;     // 0 in shadow, 1 in the open. @default 1
};

// environmentDiffuse is the light that leaves a white matte surface.
vec3 environmentDiffuse(vec3 normal);

// environmentSpecular is the environment in a direction, blurred for a roughness.
vec3 environmentSpecular(vec3 direction, float roughness);

#endif
