// The form of the lighting model's fitted tables.
#ifndef SINTER_BICUBIC_GLSL
#define SINTER_BICUBIC_GLSL

// sinterBicubic sums terms[j][i] * x^i * y^j. Horner's rule takes the fewest instructions.
float sinterBicubic(mat4 terms, float x, float y) {
    vec4 inX = ((terms[3] * y + terms[2]) * y + terms[1]) * y + terms[0];
    return ((inX[3] * x + inX[2]) * x + inX[1]) * x + inX[0];
}

#endif
