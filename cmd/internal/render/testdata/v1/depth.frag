#version 450
// The fragment stage of the depth pass. With no cut-out it does nothing.
#include <sinter/fragment.glsl>

void main() {
    if (isCut(bareSurface())) {
        discard;
    }
}
