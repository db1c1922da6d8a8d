#version 450
#include "record.glsl"
struct Light { vec3 at; float size; vec2 cone; mat2 turn; };
layout(set = 0, binding = 1) uniform Scene {
    float first; vec3 tint; mat3 basis; layout(row_major) mat4x3 wide; float weights[4];
    Light lights[3]; layout(row_major) mat3 stack[2]; layout(offset = 640) vec2 far;
} scene;
float brightness(Light l) { return l.size + l.turn[1].x + l.cone.y; }
void main() {
    int i = int(gl_LocalInvocationIndex);
    put(scene.first); put(scene.tint); put(scene.basis); put(scene.wide * any4()); put(scene.weights[i % 4]);
    put(scene.wide[i % 4]); put(scene.wide[i % 4][i % 3]); put(scene.basis[i % 3].y); put(scene.stack[i % 2]); put(scene.far);
    Light all[3] = scene.lights;
    put(brightness(all[i % 3])); put(scene.lights[i % 3].turn[i % 2]);
}
