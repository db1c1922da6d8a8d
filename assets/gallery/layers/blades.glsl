#version 450
// Colours grass from root to tip, and each clump a little differently.
#include <sinter/surface.glsl>

uniform Params {
    vec3 root;  // @default 0.02 0.09 0.012 @color
    vec3 tip;   // @default 0.25 0.52 0.05 @color
    vec3 dry;   // @default 0.62 0.56 0.12 @color
};

float dryness;  // @varying

float valueNoise(vec3 p);

// Noise at each vertex costs far less than noise at each pixel.
void interpolate(Vertex v) {
    dryness = smoothstep(0.45, 0.9, valueNoise(v.localPosition * vec3(14.0, 0.5, 14.0)));
}

void surface(inout Surface s) {
    float up = 1.0 - s.uv.y;
    s.baseColor = mix(root, mix(tip, dry, dryness), up);
    s.roughness = 0.55;
    s.occlusion = 0.3 + 0.7 * up;
    // Light comes through a thin leaf, so neither side is ever dark.
    s.normal = normalize(s.normal + vec3(0.0, 1.1, 0.0));
    s.emissive += 0.12 * up * s.baseColor;
}
