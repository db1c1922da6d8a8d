#version 450
// The fragment stage of sinter/lit: it gathers the frame's lights and hands
// each to the lighting model.
#include <sinter/fragment.glsl>
#include <sinter/lighting.glsl>
#include <sinter/output.glsl>

layout(set = 0, binding = 1) uniform sampler2DShadow shadowMap;

layout(location = 0) out vec4 outColor;

void surface(inout Surface s);
vec3 directLight(Surface s, Light light);
vec3 ambientLight(Surface s);
void finish(Surface s, inout vec3 color);

// shadowAt is how much of lights[0] reaches a surface.
float shadowAt(Surface s) {
    vec4 clip = frame.shadowViewProjection * vec4(s.position + s.geometricNormal * frame.shadowOffset, 1.0);
    vec3 p = clip.xyz / max(clip.w, 1e-6);
    bool covered = clip.w > 0.0 && max(abs(p.x), abs(p.y)) < 1.0;

    // Four bilinear taps, placed and weighted to make a tent four texels wide.
    vec2 size = vec2(textureSize(shadowMap, 0));
    vec2 texel = (p.xy * 0.5 + 0.5) * size + 0.5;
    vec2 f = fract(texel), base = floor(texel) - 0.5;
    vec2 lowWeight = 3.0 - 2.0 * f, highWeight = 1.0 + 2.0 * f;
    vec2 low = (base + (2.0 - f) / lowWeight - 1.0) / size;
    vec2 high = (base + f / highWeight + 1.0) / size;
    float depth = clamp(p.z, 0.0, 1.0);
    float open = lowWeight.x * lowWeight.y * textureLod(shadowMap, vec3(low, depth), 0.0)
               + highWeight.x * lowWeight.y * textureLod(shadowMap, vec3(high.x, low.y, depth), 0.0)
               + lowWeight.x * highWeight.y * textureLod(shadowMap, vec3(low.x, high.y, depth), 0.0)
               + highWeight.x * highWeight.y * textureLod(shadowMap, vec3(high, depth), 0.0);
    return covered ? open / 16.0 : 1.0;
}

// arriving follows glTF's KHR_lights_punctual.
Light arriving(FrameLight source, vec3 position, float shadow) {
    bool point = source.kind == LIGHT_POINT;
    vec3 to = point ? source.vector - position : source.vector;
    float squared = max(dot(to, to), 1e-8);
    float reach = source.range > 0.0 ? squared / (source.range * source.range) : 0.0;
    float falloff = point ? max(1.0 - reach * reach, 0.0) / squared : 1.0;
    return Light(to * inversesqrt(squared), source.color * falloff, shadow);
}

// settle brings what the layers left into the ranges that lighting models expect.
void settle(inout Surface s) {
    s.baseColor = max(s.baseColor, 0.0);
    s.metallic = clamp(s.metallic, 0.0, 1.0);
    s.clearcoat = clamp(s.clearcoat, 0.0, 1.0);
    s.normal = normalize(s.normal);
    s.clearcoatNormal = normalize(s.clearcoatNormal);
    // On a perfect mirror a light of no size would have no highlight.
    s.roughness = clamp(s.roughness, 0.045, 1.0);
    s.clearcoatRoughness = clamp(s.clearcoatRoughness, 0.045, 1.0);
}

void main() {
    Surface s = bareSurface();
    bool cut = isCut(s);
    float shadow = shadowAt(s);
    surface(s);
    settle(s);

    vec3 color = s.emissive + ambientLight(s);
    for (uint i = 0u; i < min(frame.lightCount, uint(MAX_LIGHTS)); i++) {
        color += directLight(s, arriving(frame.lights[i], s.position, i == 0u ? shadow : 1.0));
    }
    finish(s, color);
    // Last, because derivatives are undefined once a neighbour has been discarded.
    if (cut) {
        discard;
    }
    outColor = targetColor(displayColor(color), s.alpha);
}
