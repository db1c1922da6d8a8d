#version 450
// Layer: textures projected along the world's axes, for meshes with no usable
// texture coordinates. With slope below 180 it covers only ground that is level
// enough, such as grass over rock.
#include <sinter/surface.glsl>
#include <sinter/cover.glsl>
#include <sinter/unit.glsl>
#include <sinter/normal_map.glsl>

uniform Params {
    vec3  baseColor;    // @default 1 1 1 @color
    float scale;        // @default 1 @range 0 1000
    float metallic;     // @default 0 @range 0 1
    float roughness;    // @default 0.8 @range 0 1
    float normalScale;  // @default 1 @range -8 8
    float sharpness;    // @default 8 @range 1 64
    float slope;        // @default 180 @range 0 180
};
uniform sampler2D baseColorMap;  // @default white @color
uniform sampler2D normalMap;     // @default flat-normal

void surface(inout Surface s) {
    vec3 n = s.geometricNormal, p = s.position * scale;
    vec3 weight = pow(max(abs(n), 1e-3), vec3(sharpness));
    weight /= weight.x + weight.y + weight.z;

    // The tops of the textures point along +y, -z and +y.
    vec2 uvX = vec2(p.z, -p.y), uvY = p.xz, uvZ = vec2(p.x, -p.y);
    vec3 color = weight.x * texture(baseColorMap, uvX).rgb
               + weight.y * texture(baseColorMap, uvY).rgb
               + weight.z * texture(baseColorMap, uvZ).rgb;
    vec3 x = unpackNormal(texture(normalMap, uvX).rgb, normalScale);
    vec3 y = unpackNormal(texture(normalMap, uvY).rgb, normalScale);
    vec3 z = unpackNormal(texture(normalMap, uvZ).rgb, normalScale);
    vec3 tilt = weight.x * vec3(0.0, x.y, x.x) + weight.y * vec3(y.x, 0.0, -y.y) + weight.z * vec3(z.xy, 0.0);

    const float EDGE = 8.0;  // degrees
    float cover = 1.0 - smoothstep(slope, slope + EDGE, degrees(acos(clamp(s.normal.y, -1.0, 1.0))));
    s.baseColor = mix(s.baseColor, baseColor * color, cover);
    s.metallic = mix(s.metallic, metallic, cover);
    s.roughness = mix(s.roughness, roughness, cover);
    coverExtensions(s, cover);
    s.normal = sinterUnit(mix(s.normal, n + tilt - n * dot(n, tilt), cover), n);
}
