// What the hooks of sinter/lit and sinter/unlit work on. A layer defines any of:
//
//   void displace(inout Vertex v);           moves a vertex, in every pass
//   void interpolate(Vertex v);              sets @varying globals for shading
//   void moveUV(inout Surface s);            moves the UVs of maps and holes, in every pass
//   void cutout(Surface s, inout bool cut);  makes holes, in every pass
//   void surface(inout Surface s);           says what the point is made of
//   void finish(Surface s, inout vec3 color);  changes the light that leaves it
//
// The hooks of the lighting model are in sinter/lighting.glsl.
//
// The structs are open: an engine's copy of this file may add members, and
// compiled layers still link.
#ifndef SINTER_SURFACE_GLSL
#define SINTER_SURFACE_GLSL

// An engine's copy of this file from version 1 lacks this macro, and the members for glTF.
#define SINTER_SURFACE_HAS_EXTENSIONS

// @open
struct Vertex {
    // For layers to change. Positions and directions are in world space.
    vec3 position;  // @default 0
    vec3 normal;    // Unit, or zero where the mesh has none. @default 0 @direction
    vec4 tangent;   // w is the sign of the bitangent, as in glTF. @default 0 0 0 1 @direction
    vec2 uv;        // @default 0

    // For layers to read.
    vec3  localPosition;  // as in the mesh
    mat4  model;          // from the mesh to the world
    float time;           // seconds
    int   instance;       // gl_InstanceIndex
    int   index;          // gl_VertexIndex

    // From the mesh, where it has them. Layers may change them.
    vec4  color;    // Linear. @default 1
    vec2  uv1;      // @default 0
    uvec4 joints;   // @default 0
    vec4  weights;  // @default 0
};

// @open
struct Surface {
    // For layers to change. Colours are linear.
    vec3  baseColor;           // @default 1
    float alpha;               // Matters when the material blends. @default 1
    float metallic;            // @default 0
    float roughness;           // @default 0.5
    vec3  normal;              // Starts as geometricNormal, which zero stands for. @default 0 @direction
    float occlusion;           // Scales environment light. @default 1
    vec3  emissive;            // @default 0
    float clearcoat;           // @default 0
    float clearcoatRoughness;  // @default 0
    vec3  clearcoatNormal;     // Starts as geometricNormal, which zero stands for. @default 0 @direction
    vec2  uv;                  // @default 0

    // For layers to read. Positions and directions are in world space.
    vec3  position;
    vec3  localPosition;    // as in the mesh, so patterns stay on a moving object
    vec3  geometricNormal;  // unit, on the side that is seen
    vec3  tangent;          // unit, towards greater u
    vec3  bitangent;        // unit, towards the top of a texture
    vec3  view;             // unit, towards the camera
    vec2  pixel;            // gl_FragCoord.xy
    float time;             // seconds
    int   instance;         // gl_InstanceIndex
    bool  frontFacing;      // the outside is seen, on a mirrored object too

    // From the mesh, where it has them.
    vec4  vertexColor;  // Linear. @default 1
    vec2  uv1;          // @default 0

    // For layers to change, as glTF's KHR_materials extensions define them.
    vec3  sheenColor;            // @default 0
    float sheenRoughness;        // @default 0
    float specular;              // Scales a non-metal's reflections. @default 1
    vec3  specularColor;         // Tints them head on. @default 1
    float ior;                   // The index of refraction. @default 1.5
    float transmission;          // The share of diffuse light that passes through instead. @default 0
    vec3  transmitted;           // The light that arrives from behind. @default 0
    float thickness;             // In world units, or 0 for a thin wall. @default 0
    vec3  attenuationColor;      // What white becomes after attenuationDistance. @default 1
    float attenuationDistance;   // 0 for no attenuation. @default 0
    float dispersion;            // 20 over the Abbe number. @default 0
    float iridescence;           // @default 0
    float iridescenceIor;        // @default 1.3
    float iridescenceThickness;  // In nanometres. @default 400
    float anisotropy;            // @default 0
    vec3  anisotropyDirection;   // Zero stands for the tangent. @default 0 @direction
};

#endif
