// What the hooks of sinter/lit and sinter/unlit work on. A layer defines any of:
//
//   void displace(inout Vertex v);           moves a vertex, in every pass
//   void interpolate(Vertex v);              sets @varying globals for shading
//   void cutout(Surface s, inout bool cut);  makes holes, in every pass
//   void surface(inout Surface s);           says what the point is made of
//   void finish(Surface s, inout vec3 color);  changes the light that leaves it
//
// The hooks of the lighting model are in sinter/lighting.glsl.
#ifndef SINTER_SURFACE_GLSL
#define SINTER_SURFACE_GLSL

struct Vertex {
    // For layers to change. Positions and directions are in world space.
    vec3 position;
    vec3 normal;
    vec4 tangent;  // w is the sign of the bitangent, as in glTF
    vec2 uv;

    // For layers to read.
    vec3  localPosition;  // as in the mesh
    mat4  model;          // from the mesh to the world
    float time;           // seconds
    int   instance;       // gl_InstanceIndex
    int   index;          // gl_VertexIndex
};

struct Surface {
    // For layers to change. Colours are linear.
    vec3  baseColor;           // starts white
    float alpha;               // 1; matters when the material blends
    float metallic;            // 0
    float roughness;           // 0.5
    vec3  normal;              // geometricNormal
    float occlusion;           // 1; scales environment light
    vec3  emissive;            // black
    float clearcoat;           // 0
    float clearcoatRoughness;  // 0
    vec3  clearcoatNormal;     // geometricNormal
    vec2  uv;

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
    bool  frontFacing;      // gl_FrontFacing
};

#endif
