// The engine's uniform block in sinter/lit and sinter/unlit. scene.Frame is the
// same block in Go.
#ifndef SINTER_FRAME_GLSL
#define SINTER_FRAME_GLSL

const int MAX_LIGHTS = 16;

const uint LIGHT_DIRECTIONAL = 0u;
const uint LIGHT_POINT = 1u;
// A cone is black, and makes a spot light of the point light before it: the square
// of dot(vector, direction towards the light) + range, from 0 to 1, scales that.
const uint LIGHT_CONE = 2u;

const uint TONE_MAP_NEUTRAL = 0u;
const uint TONE_MAP_NONE = 1u;

struct FrameLight {
    vec3  vector;  // towards a directional light; the position of a point light
    uint  kind;
    vec3  color;   // times intensity: lux if directional, candela if a point
    float range;   // where a point light has faded out; 0 for never
};

layout(set = 0, binding = 0, std140) uniform Frame {
    mat4  viewProjection;
    mat4  shadowViewProjection;  // of lights[0]; all zero for no shadow
    vec3  cameraPosition;
    float time;
    float exposure;      // stops
    uint  toneMap;
    uint  encodeSRGB;    // not 0 if the target does not encode by itself
    float shadowOffset;  // how far along the normal shadows are looked up
    vec4  irradiance[9]; // the environment's spherical harmonics
    FrameLight lights[MAX_LIGHTS];
    uint  lightCount;
} frame;

#endif
