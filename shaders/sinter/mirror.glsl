// How the vertex stage tells the fragment stage that an object is mirrored.
#ifndef SINTER_MIRROR_GLSL
#define SINTER_MIRROR_GLSL

// The size of worldTangent.w is 1, or this much more on a mirrored object. The
// mark has no location of its own, so that an engine's vertex module which
// writes only the six interpolants still fits the built-in fragment modules.
const float SINTER_MIRROR_MARK = 1.0 / 1024.0;

#endif
