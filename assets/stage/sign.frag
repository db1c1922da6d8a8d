#version 450

uniform sampler2D picture;  // @color

layout(location = 0) in vec2 pictureUV;
layout(location = 0) out vec4 outColor;

void main() {
    outColor = texture(picture, pictureUV);
}
