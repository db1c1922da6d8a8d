#version 450

layout(push_constant) uniform Placement {
    mat4 toClip;
};

layout(location = 0) in vec3 position;
layout(location = 3) in vec2 uv;
layout(location = 0) out vec2 pictureUV;

void main() {
    gl_Position = toClip * vec4(position, 1.0);
    pictureUV = uv;
}
