#version 450
#include "record.glsl"
void main() {
    float x = signed_(), p = unit(), q = unit() + 1.0;
    put(vec4(sin(x), cos(x), tan(x), asin(x))); put(vec4(acos(x), atan(x), atan(x, p), sinh(x)));
    put(vec4(cosh(x), tanh(x), asinh(x), acosh(q))); put(vec4(atanh(x), pow(p, q), exp(x), log(p)));
    put(vec4(exp2(x), log2(p), sqrt(p), inversesqrt(p))); put(vec4(radians(x), degrees(x), abs(x), sign(x)));
    x = x * 7.0 + 0.0001;
    put(vec4(floor(x), ceil(x), trunc(x), round(x))); put(vec4(roundEven(floor(x) + 0.5), fract(x), mod(x, q), mod(x, -q)));
    put(vec4(min(x, p), max(x, p), clamp(x, p, q), mix(x, q, p))); put(vec3(step(p, x), smoothstep(-q, q, x), fma(x, p, q)));
    float whole; put(modf(x, whole)); put(whole);
    int exponent; put(frexp(x, exponent)); put(exponent); put(ldexp(p, exponent));
    put(isnan(x)); put(isinf(x)); put(x != p); put(x <= p);
    vec3 a = any3(), b = any3(), n = normalize(any3());
    put(vec3(length(a), distance(a, b), dot(a, b))); put(cross(a, b)); put(n); put(faceforward(n, a, b));
    put(reflect(a, n)); put(refract(normalize(a), n, 0.75)); put(refract(normalize(b), n, 1.5));
    mat4 m = mat4(any4(), any4(), any4(), any4()) + mat4(4.0);
    mat2x3 tall = mat2x3(a, b);
    put(inverse(m)); put(inverse(mat3(m))); put(inverse(mat2(m))[1]); put(vec3(determinant(m), determinant(mat3(m)), determinant(mat2(m))));
    put(m * transpose(m)); put(m * any4()); put(any4() * m); put(tall * a.xy); put(n * tall); put(tall * transpose(tall));
    put(outerProduct(a, b)); put(matrixCompMult(m, m) * p);
    int i = int(anyUint() & 3u), j = int(anyUint() & 3u);
    m[i][j] = x; m[j] = m[i].wzyx; put(m); put((m[0] + m[1])[i]);
}
