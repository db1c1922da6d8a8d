#version 450
// Layer: clear lacquer over what is under it. It is smooth even where that is
// not, unless conform lets it follow the bumps.
#include <sinter/surface.glsl>
#include <sinter/unit.glsl>

uniform Params {
    float amount;     // @default 1 @range 0 1
    float roughness;  // @default 0.05 @range 0 1
    float conform;    // @default 0 @range 0 1
};

void surface(inout Surface s) {
    s.clearcoat = mix(s.clearcoat, 1.0, amount);
    float share = amount / max(s.clearcoat, 1e-6);
    s.clearcoatRoughness = mix(s.clearcoatRoughness, roughness, share);
    s.clearcoatNormal = sinterUnit(mix(s.clearcoatNormal, mix(s.geometricNormal, s.normal, conform), share), s.geometricNormal);
}
