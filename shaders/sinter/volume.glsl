// Light that passes through a surface, as KHR_materials_transmission and
// KHR_materials_volume define it.
#ifndef SINTER_VOLUME_GLSL
#define SINTER_VOLUME_GLSL

#include <sinter/surface.glsl>

// sinterRefracted is where the ray from the eye goes on inside a surface. It is
// zero where none enters. glTF writes an infinite index as 0.
vec3 sinterRefracted(Surface s, vec3 normal, float ior) {
    return refract(-s.view, normal, ior > 0.0 ? 1.0 / ior : 0.0);
}

// sinterScattering is how much of its roughness a surface shows in what it
// transmits: facets bend nothing at an index of 1.
float sinterScattering(float ior) {
    return ior > 0.0 ? clamp(2.0 * ior - 2.0, 0.0, 1.0) : 1.0;
}

// sinterTransmittance is what is left of white light after the surface's thickness, by Beer's law.
vec3 sinterTransmittance(Surface s) {
    float lengths = s.attenuationDistance > 0.0 ? max(s.thickness, 0.0) / s.attenuationDistance : 0.0;
    return pow(clamp(s.attenuationColor, 1e-30, 1.0), vec3(min(lengths, 1e30)));
}

#endif
