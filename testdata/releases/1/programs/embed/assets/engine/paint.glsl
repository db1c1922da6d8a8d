// What a layer works on. It defines: void paint(inout Paint p)
struct Paint {
    vec3  position;
    vec3  color;
    float gloss;  // 0 to 1
};
