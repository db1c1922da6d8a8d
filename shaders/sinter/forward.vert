#version 450
// The vertex stage of the forward pass of sinter/lit and sinter/unlit.
#define SINTER_OPTIONAL_INPUTS
#include <sinter/mesh.glsl>

void interpolate(Vertex v);

void main() {
    interpolate(meshVertex());
}
