// The rays of the view that is being drawn.
#ifndef SINTER_EYE_GLSL
#define SINTER_EYE_GLSL

#include <sinter/frame.glsl>

// sinterIsLightView reports whether the frame came from scene.Frame.FromLight.
bool sinterIsLightView() {
    return frame.viewProjection == frame.shadowViewProjection;
}

// sinterTowardsEye points back along the ray through a position, and is not unit.
// It works from the matrix, since cameraPosition is not the eye of a shadow map
// or of a view without perspective.
vec3 sinterTowardsEye(vec3 position) {
    mat4 rows = transpose(frame.viewProjection);
    vec4 clip = frame.viewProjection * vec4(position, 1.0);
    vec3 ray = cross(rows[0].xyz * clip.w - rows[3].xyz * clip.x, rows[1].xyz * clip.w - rows[3].xyz * clip.y);
    vec3 away = rows[3].xyz;
    if (away == vec3(0.0)) {
        // Depth alone does not say: a camera's may be reversed.
        away = sinterIsLightView() ? rows[2].xyz : position - frame.cameraPosition;
    }
    return dot(ray, away) > 0.0 ? -ray : ray;
}

// sinterAlongCameraRay has the sign of dot(direction, sinterTowardsEye(position)) where
// the camera's own view is drawn, for a fraction of the work. view points towards cameraPosition.
float sinterAlongCameraRay(vec3 direction, vec3 view) {
    mat4 rows = transpose(frame.viewProjection);
    vec3 axis = cross(rows[0].xyz, rows[1].xyz);
    bool parallel = dot(rows[3].xyz, rows[3].xyz) == 0.0;
    return mix(dot(direction, view), dot(direction, axis) * dot(axis, view), parallel);
}

#endif
