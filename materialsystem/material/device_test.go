//go:build cgo

package material_test

import (
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/vulkan"
)

// A device must read from the packed block what the file says.
func TestTheDeviceReadsTheValues(t *testing.T) {
	m := loadValid(t, files{
		"t.toml": "hooks = ['emit']\n[[pass]]\nname = 'run'\ncompute = 'run.comp'",
		"run.comp": `#version 450
layout(set = 0, binding = 0) buffer Out { float results[]; };
uniform Own { float first; };
void emit(inout float list[16], inout int n);
void main() {
	float list[16];
	int n = 0;
	list[n++] = first;
	emit(list, n);
	for (int i = 0; i < n; i++) { results[i] = list[i]; }
}`,
		"x.glsl": `#version 450
struct Spot { vec3 at; float radius; };
layout(constant_id = 0) const int pick = 0;
uniform A { bool on; mat3 m; };
uniform B {
	layout(row_major) mat2x3 r;
	Spot spots[2];
	float plain;  // @default 7
};
void emit(inout float list[16], inout int n) {
	list[n++] = on ? 1.0 : -1.0;
	list[n++] = m[2][1];
	list[n++] = r[1][2];
	list[n++] = spots[pick].radius;
	list[n++] = plain;
}`,
		"m.toml": `template = "t"
params.run.first = 0.5
[[layer]]
name = "a"
shader = "x"
params = { on = true, m = [1, 2, 3, 4, 5, 6, 7, 8, 9], r = [[1, 2, 3], [4, 5, 6]], spots = [{ radius = 10 }, { radius = 11 }] }
[[layer]]
name = "b"
shader = "x"
params = { pick = 1, "m[2].y" = 20, "r[1][2]" = 21, "spots[1]" = { radius = 22 }, plain = 23 }`,
	})
	out := gputest.Run(t, nil, gputest.Compute{
		Module:  m.Passes[0].Stages[0].Module,
		Buffers: gputest.Buffers{{}: make([]byte, 4*11), {Set: 1}: m.Uniforms},
	})
	equal(t, "results", vulkan.Values[float32](out[gputest.Slot{}]), []float32{0.5, 1, 8, 6, 10, 7, -1, 20, 21, 22, 23})
}
