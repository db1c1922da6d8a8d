// Every built-in hook, struct and library function that the manual promises.
#version 450
#include <sinter/lighting.glsl>

float valueNoise(vec3 p);
float gradientNoise(vec3 p);
float fbm(vec3 p);
float fbmOctaves(vec3 p, int octaves);
vec3 voronoi(vec3 p);
float cellRandom(vec3 p);
vec3 cellRandom3(vec3 p);
uint hashBits(uint x);
vec3 srgbToLinear(vec3 color);
vec3 linearToSRGB(vec3 color);
vec3 rgbToHSV(vec3 color);
vec3 hsvToRGB(vec3 hsv);
vec3 rotateHue(vec3 color, float turns);
float luminance(vec3 color);
vec3 withSaturation(vec3 color, float saturation);
vec3 blendScreen(vec3 base, vec3 top);
vec3 blendOverlay(vec3 base, vec3 top);
vec3 blackbody(float kelvin);
vec3 toneMapNeutral(vec3 color);
vec3 pbrDirect(Surface s, Light light);
vec3 pbrAmbient(Surface s);

float height;  // @varying

void displace(inout Vertex v) {
    v.position += v.normal * (valueNoise(v.position) + gradientNoise(v.position) + float(hashBits(v.index) & 1u));
}

void interpolate(Vertex v) { height = v.position.y; }

void cutout(Surface s, inout bool cut) { cut = fbm(s.position) > fbmOctaves(s.position, 2) + cellRandom(s.position); }

void surface(inout Surface s) {
    s.baseColor = blendScreen(srgbToLinear(voronoi(s.position)), linearToSRGB(cellRandom3(s.position)));
    s.emissive = blendOverlay(hsvToRGB(rgbToHSV(s.baseColor)), rotateHue(blackbody(2000.0), height));
}

vec3 directLight(Surface s, Light light) { return pbrDirect(s, light); }

vec3 ambientLight(Surface s) { return pbrAmbient(s) + environmentDiffuse(s.normal) + environmentSpecular(s.view, s.roughness); }

void finish(Surface s, inout vec3 color) { color = withSaturation(toneMapNeutral(color), luminance(color)); }
