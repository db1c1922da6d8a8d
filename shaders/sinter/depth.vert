#version 450
// The vertex stage of the depth pass. It calls interpolate only where alpha
// matters, so a layer that only prepares values for shading leaves an opaque
// material's pass unchanged.
#define SINTER_OPTIONAL_INPUTS
#include <sinter/mesh.glsl>
#include <sinter/state.glsl>

void interpolate(Vertex v);

void main() {
    Vertex v = meshVertex();
    if (SINTER_USES_ALPHA) {
        interpolate(v);
    }
}
