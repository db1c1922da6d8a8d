#version 450
// The vertex stage of the depth pass. It does not call interpolate, so a layer
// that only prepares values for shading leaves this pass's code unchanged.
#include <sinter/mesh.glsl>

void main() {
    meshVertex();
}
