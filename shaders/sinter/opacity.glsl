// A helper for layers that cut holes. It is included, not linked, so a material
// need not name a library for it.
#ifndef SINTER_OPACITY_GLSL
#define SINTER_OPACITY_GLSL

// opacityProbe returns a point near uv that stands for a pixel of some size, in
// texels. The texture is divided into cells of about that size, each with one
// point, so the choice stays on the surface as the camera moves.
vec2 opacityProbe(vec2 uv, vec2 size, vec2 footprint) {
    vec2 cellSize = exp2(floor(log2(max(footprint, 1.0)) + 0.25));
    vec2 cell = floor(uv * size / cellSize);
    // Irrational steps, in fixed point, spread the points of neighbouring cells evenly.
    uvec2 at = uvec2(ivec2(cell));
    uvec2 spread = at.x * uvec2(0x9e3779b9u, 0x6a09e667u) + at.y * uvec2(0x3c6ef372u, 0xc13fa9a9u);
    // A little noise keeps those steps from drawing stripes in a pattern much finer than a cell.
    uvec2 noise = (spread ^ (spread.yx >> 15)) * 0x846ca68bu;
    spread += ((noise ^ (noise.yx >> 16)) * 0x7feb352du) >> 3;
    vec2 texel = floor((cell + vec2(spread >> 8) / 16777216.0) * cellSize);
    return (texel + 0.5) / size;
}

// sampleOpacity is texture(map, uv).a for comparing with a cutoff, whatever that
// is: the share of pixels that pass stays the same at any distance. A mipmap's
// mean would put a far fence wholly on one side of the cutoff, so wherever it
// has lost detail, one texel of the full image speaks for the pixel.
// It works only in fragment hooks.
float sampleOpacity(sampler2D map, vec2 uv) {
    vec2 dx = dFdx(uv), dy = dFdy(uv);
    float mean = texture(map, uv).a;
    vec2 size = vec2(textureSize(map, 0));
    vec2 footprint = sqrt(dx * dx + dy * dy) * size;
    if (max(footprint.x, footprint.y) <= 1.0 || mean <= 0.0 || mean >= 1.0) {
        return mean;
    }

    // Where the image is smooth, the mipmap has lost nothing.
    vec2 probe = opacityProbe(uv, size, footprint);
    float probed = textureLod(map, probe, 0.0).a;
    float centre = textureLod(map, uv, 0.0).a;
    if (max(abs(centre - mean), abs(probed - textureGrad(map, probe, dx, dy).a)) < 0.02) {
        return mean;
    }

    // An outline between solid and clear stays crisp if it is read at the pixel's
    // centre. A finer pattern would beat against the grid of pixels there.
    vec2 sharpX = 0.5 * dx, sharpY = 0.5 * dy;
    vec2 rising = dx + dy, falling = dx - dy;
    vec4 around = vec4(textureGrad(map, uv + rising, sharpX, sharpY).a, textureGrad(map, uv + falling, sharpX, sharpY).a,
                       textureGrad(map, uv - falling, sharpX, sharpY).a, textureGrad(map, uv - rising, sharpX, sharpY).a);
    float own = textureGrad(map, uv, sharpX, sharpY).a;
    float most = max(max(max(around.x, around.y), max(around.z, around.w)), own);
    float least = min(min(min(around.x, around.y), min(around.z, around.w)), own);
    return most - least > 0.8 ? centre : probed;
}

#endif
