#version 450
// The mesh as the layers displace it, pushed out along its normals.
#define SINTER_OPTIONAL_INPUTS  // so that the outline follows a skin
#include <sinter/mesh.glsl>

uniform Params {
    float width;  // @default 0.02 @range 0 1
};

void main() {
    Vertex v = meshVertex();
    gl_Position = frame.viewProjection * vec4(v.position + v.normal * width, 1.0);
}
