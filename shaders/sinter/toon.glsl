#version 450
// Layer: a cartoon lighting model, with bands of light, a hard highlight and an
// inked edge. It shades whatever the other layers make of the surface.
#include <sinter/lighting.glsl>

uniform Params {
    vec3  ink;        // @default 0.01 0.01 0.02 @color
    float outline;    // @default 0.25 @range 0 1
    float bands;      // @default 3 @range 1 16
    float softness;   // @default 0.03 @range 0.001 0.5
    float highlight;  // @default 1 @range 0 4
};

float hardEdge(float at, float x) {
    return smoothstep(at - softness, at + softness, x);
}

vec3 directLight(Surface s, Light light) {
    float level = max(dot(s.normal, light.direction), 0.0) * smoothstep(0.3, 0.7, light.shadow) * bands;
    float banded = min((floor(level) + hardEdge(softness + 0.1, fract(level))) / bands, 1.0);
    float size = 0.002 + 0.1 * s.roughness * s.roughness;
    float inside = (dot(s.normal, normalize(light.direction + s.view * 1.0001)) - 1.0) / size + 1.0;
    float blur = softness + min(0.7 * fwidth(inside), 1.0);
    float glint = smoothstep(-blur, blur, inside);
    vec3 glintColor = mix(vec3(1.0), s.baseColor, s.metallic) * (1.0 - s.roughness) * highlight;
    return (s.baseColor + glint * glintColor) * banded * light.color / 3.14159265;
}

// One flat tone: the environment's gradients would undo the look.
vec3 ambientLight(Surface s) {
    return s.baseColor * environmentDiffuse(vec3(0.0, 1.0, 0.0)) * s.occlusion;
}

void finish(Surface s, inout vec3 color) {
    float facing = abs(dot(s.geometricNormal, s.view));
    color = mix(ink, color, hardEdge(outline - softness, facing));
}
