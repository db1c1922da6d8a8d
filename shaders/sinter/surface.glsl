// What the hooks of sinter/lit and sinter/unlit work on. A layer defines any of:
//
//   void displace(inout Vertex v);           moves a vertex, in every pass
//   void interpolate(Vertex v);              sets @varying globals for shading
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

// @open
struct Vertex {
    // For layers to change. Positions and directions are in world space.
    vec3 position;  // @default 0
    vec3 normal;    // Unit, or zero where the mesh has none. @default 0
    vec4 tangent;   // w is the sign of the bitangent, as in glTF. @default 0 0 0 1
    vec2 uv;        // @default 0

    // For layers to read.
    vec3  localPosition;  // as in the mesh
    mat4  model;          // from the mesh to the world
    float time;           // seconds
    int   instance;       // gl_InstanceIndex
    int   index;          // gl_VertexIndex
};

// @open
struct Surface {
    // For layers to change. Colours are linear.
    vec3  baseColor;           // @default 1
    float alpha;               // Matters when the material blends. @default 1
    float metallic;            // @default 0
    float roughness;           // @default 0.5
    vec3  normal;              // Starts as geometricNormal, which zero stands for. @default 0
    float occlusion;           // Scales environment light. @default 1
    vec3  emissive;            // @default 0
    float clearcoat;           // @default 0
    float clearcoatRoughness;  // @default 0
    vec3  clearcoatNormal;     // Starts as geometricNormal, which zero stands for. @default 0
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
};

#endif
