#version 450
layout(location = 0) in vec3 position;
layout(location = 0) out vec2 uv;
layout(push_constant) uniform Push { mat4 transform; } push;
void main() { uv = vec2(gl_VertexIndex, gl_InstanceIndex); gl_Position = push.transform * vec4(position, 1); }
