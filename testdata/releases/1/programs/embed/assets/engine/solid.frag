#version 450
#include "camera.glsl"
#include "paint.glsl"

layout(location = 0) in vec3 worldPosition;
layout(location = 0) out vec4 result;

void paint(inout Paint p);

void main() {
    Paint p = Paint(worldPosition, vec3(1.0), 0.0);
    paint(p);

    vec3 n = normalize(worldPosition);  // the only mesh is a ball
    vec3 h = normalize(normalize(camera.eye.xyz - worldPosition) + camera.toSun.xyz);
    vec3 sky = mix(vec3(0.05), vec3(0.2, 0.24, 0.3), n.y * 0.5 + 0.5);
    float sun = max(dot(n, camera.toSun.xyz), 0.0);
    float shine = p.gloss * pow(max(dot(n, h), 0.0), 4.0 + 60.0 * p.gloss);
    result = vec4(p.color * (sky + sun) + shine * sun, 1.0);
}
