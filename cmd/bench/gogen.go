//go:build peers

package main

/*
#cgo CFLAGS: -O2
#cgo LDFLAGS: -lm
#include <math.h>
#include <stdint.h>

enum { VALUE, GRADIENT, FBM, WATER };
static const uint32_t SX = 0x8da6b343, SY = 0xd8163841, SZ = 0xcb1ab31f;

static inline uint32_t hash(uint32_t x) {
	x = (x ^ x >> 16) * 0x7feb352d;
	x = (x ^ x >> 15) * 0x846ca68b;
	return x ^ x >> 16;
}
static inline float fade(float t) { return t * t * t * (t * (t * 6 - 15) + 10); }
static inline float blend(float a, float b, float t) { return a + (b - a) * t; }
static inline float corner(int gradient, uint32_t key, float x, float y, float z) {
	int32_t h = hash(key);
	if (!gradient) return (uint32_t)h;
	return (((h & 1023) - 512) * x + ((h >> 10 & 1023) - 512) * y + ((h >> 20 & 1023) - 512) * z) * 0x1p-9f;
}
static inline __attribute__((always_inline)) float noise(int g, float x, float y, float z) {
	float ix = floorf(x), iy = floorf(y), iz = floorf(z);
	uint32_t k = (int32_t)ix * SX + (int32_t)iy * SY + (int32_t)iz * SZ + 0x9e3779b9;
	x -= ix, y -= iy, z -= iz;
	float w = fade(z), v = fade(y);
	float a = blend(corner(g, k, x, y, z), corner(g, k + SZ, x, y, z - 1), w);
	float b = blend(corner(g, k + SX, x - 1, y, z), corner(g, k + SX + SZ, x - 1, y, z - 1), w);
	float c = blend(corner(g, k + SY, x, y - 1, z), corner(g, k + SY + SZ, x, y - 1, z - 1), w);
	float d = blend(corner(g, k + SX + SY, x - 1, y - 1, z), corner(g, k + SX + SY + SZ, x - 1, y - 1, z - 1), w);
	return blend(blend(a, c, v), blend(b, d, v), fade(x)) * (g ? 1 : 0x1p-32f);
}
static float fbm(float x, float y, float z) {
	float sum = 0, weight = 1;
	for (int i = 0; i < 4; i++, weight *= 0.5f) {
		sum += weight * noise(0, x, y, z);
		float base = (x + y + z) * (4.0f / 3) + 7.31f, nz = base - 2 * x;
		x = base - 2 * y, y = base - 2 * z, z = nz;
	}
	return sum / 1.875f;
}
static __attribute__((noipa)) float water(float x, float z, float time, float amplitude, float wavelength) {
	float hx = 0.8f, hz = 0.6f, k = 6.2831853f / wavelength, lag = sqrtf(9.81f * k) * time, sum = 0;
	for (int i = 0; i < 5; i++, k *= 1.31f, lag *= 1.1445523f, amplitude *= 0.68f) {
		float rise = 0.5f + 0.5f * sinf(k * (hx * x + hz * z) - lag + 1.7f * i);
		float turned = -0.7373688f * hx - 0.6754903f * hz;
		sum += amplitude * (rise * rise - 0.375f);
		hz = 0.6754903f * hx - 0.7373688f * hz, hx = turned;
	}
	return sum;
}
static void evaluate(int which, const float *p, float *out, int n) {
	for (int i = 0; i < n; i++, p += 3)
		out[i] = which == VALUE ? noise(0, p[0], p[1], p[2]) : which == GRADIENT ? noise(1, p[0], p[1], p[2]) :
			which == FBM ? fbm(p[0], p[1], p[2]) : water(p[0], p[1], p[2], 1, 1.5f);
}
*/
import "C"

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/sinter/sinter/cmd/bench/internal/shaderfuncs"
)

// A pointFunction takes scalars, so that both sides pay the same for the call.
type pointFunction func(x, y, z float32) float32

// Generated times shader functions as Go beside the same by hand, in Go and in C.
func (b *bench) Generated() error {
	random, points := rand.New(rand.NewPCG(workloadSeed, 8)), make([][3]float32, 1000)
	for i := range points {
		points[i] = [3]float32{40*random.Float32() - 20, 40*random.Float32() - 20, 40*random.Float32() - 20}
	}
	var errs []error
	for _, f := range []struct {
		name         string
		inC          C.int
		ours, byHand pointFunction
	}{
		{"value noise", C.VALUE, func(x, y, z float32) float32 { return shaderfuncs.ValueNoise([3]float32{x, y, z}) },
			func(x, y, z float32) float32 { return valueNoiseByHand(x, y, z) }},
		{"gradient noise", C.GRADIENT, func(x, y, z float32) float32 { return shaderfuncs.GradientNoise([3]float32{x, y, z}) },
			func(x, y, z float32) float32 { return gradientNoiseByHand(x, y, z) }},
		{"fbm", C.FBM, func(x, y, z float32) float32 { return shaderfuncs.Fbm([3]float32{x, y, z}) },
			func(x, y, z float32) float32 { return fbmByHand(x, y, z) }},
		{"water height", C.WATER, func(x, y, z float32) float32 { return shaderfuncs.WaterHeight([2]float32{x, y}, z, 1, 1.5) },
			func(x, y, z float32) float32 { return waterHeightByHand(x, y, z, 1, 1.5) }},
	} {
		results := [3][1000]float32{}
		inGo := func(function pointFunction, out []float32) func() error {
			return func() error {
				for i, p := range points {
					out[i] = function(p[0], p[1], p[2])
				}
				return nil
			}
		}
		ours, byHand, inC := inGo(f.ours, results[0][:]), inGo(f.byHand, results[1][:]), func() error {
			C.evaluate(f.inC, (*C.float)(&points[0][0]), (*C.float)(&results[2][0]), C.int(len(points)))
			return nil
		}
		errs = append(errs, ours(), byHand(), inC())
		for i, want := range results[0] {
			if hand, c := results[1][i], results[2][i]; max(hand-want, want-hand, c-want, want-c) > 1e-3 {
				return fmt.Errorf("%s at %v is %g, but %g by hand and %g in C", f.name, points[i], want, hand, c)
			}
		}
		errs = append(errs, b.compare(row{"generated Go", f.name, "1,000 points"}, call(ours),
			peer{"hand-written Go", call(byHand), within(1.25)}, peer{name: "C at -O2", work: call(inC)}))
	}
	return errors.Join(errs...)
}
