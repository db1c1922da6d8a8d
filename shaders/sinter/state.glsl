// The material's render state, as constants that the loader fills in and folds
// away. docs/templates.md describes @state.
#ifndef SINTER_STATE_GLSL
#define SINTER_STATE_GLSL

const int SINTER_BLEND_OPAQUE = 0;
const int SINTER_BLEND_ALPHA = 1;
const int SINTER_BLEND_PREMULTIPLIED = 2;
const int SINTER_BLEND_ADDITIVE = 3;
const int SINTER_BLEND_MULTIPLY = 4;
const int SINTER_BLEND_CUSTOM = 5;

const int SINTER_CULL_BACK = 0;
const int SINTER_CULL_FRONT = 1;
const int SINTER_CULL_NONE = 2;

// The ids are high so as to leave the low ones to the including module.
layout(constant_id = 2000) const int  SINTER_BLEND = 0;                  // @state blend
layout(constant_id = 2001) const bool SINTER_ALPHA_TO_COVERAGE = false;  // @state alpha_to_coverage
layout(constant_id = 2002) const int  SINTER_CULL = 0;                   // @state cull

// Whether Surface.alpha has any effect.
const bool SINTER_USES_ALPHA = SINTER_BLEND != SINTER_BLEND_OPAQUE || SINTER_ALPHA_TO_COVERAGE;

#endif
