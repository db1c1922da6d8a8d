package shaderlink_test

import (
	"slices"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

func stack(hooks []string, units ...*shaderlink.Unit) shaderlink.Options {
	opts := shaderlink.Options{Hooks: hooks}
	for i, u := range units {
		opts.Layers = append(opts.Layers, shaderlink.Layer{Name: string(rune('a' + i)), Unit: u})
	}
	return opts
}

// named finds a layer's global by its debug name, or a block's variable by the block's.
func named(t *testing.T, u *shaderlink.Unit, layer, name string) shaderlink.Global {
	t.Helper()
	m := u.Module()
	for _, in := range m.Insts(m.Section(spirv.SectionNames)) {
		if text, _ := in.Text(2); in.Op() == spirv.OpName && text == name {
			return shaderlink.Global{Unit: u, Layer: layer, ID: in.ID(1)}
		}
	}
	t.Fatalf("%s has no %q", m.Name(), name)
	return shaderlink.Global{}
}

func TestHooksChainInOrderWithPrivateState(t *testing.T) {
	main := computeMain(t, "void step(inout uint x, uint digit); void idle(); uint shared_count();",
		"uint x = 0u; step(x, 1u); idle(); o[0] = x; step(x, 1u); o[1] = x; o[2] = shared_count();")
	library := source(t, "count.glsl", "uint n = 0u; uint shared_count() { return ++n; }")
	counting := source(t, "counting.glsl", `uint shared_count(); uint start = 1u; uint mine = start + 1u;
		void step(inout uint x, uint digit) { digit += mine++; x = x * 10u + digit; shared_count(); }`)
	plain := source(t, "plain.glsl", "void step(inout uint x, const in uint digit) { x = x * 10u + digit; }")
	result := linkedWith(t, stack([]string{"step", "idle"}, counting, plain, counting), main, library)
	expectWords(t, gputest.Compute{Module: result.Module}, 313, 313414, 5)
	var order []string
	for _, call := range result.Calls {
		if call.Symbol == "step" {
			order = append(order, call.Layer)
		}
	}
	if !slices.Equal(order, []string{"a", "b", "c"}) {
		t.Errorf("step calls %v", order)
	}
}

func TestAHookWithAValueHasOneProvider(t *testing.T) {
	main, hooks := computeMain(t, "uint pick();", "o[0] = pick();"), []string{"pick", "other"}
	fallback, layer := source(t, "default.glsl", "uint pick() { return 1u; }"), source(t, "layer.glsl", "uint pick() { return 2u; }")
	expectWords(t, gputest.Compute{Module: linkedWith(t, stack(hooks), main, fallback).Module}, 1)
	expectWords(t, gputest.Compute{Module: linkedWith(t, stack(hooks, layer), main, fallback).Module}, 2)
	refusedWith(t, stack(hooks, layer, layer), []*shaderlink.Unit{main, fallback}, `layer "a"`, `layer "b"`, "only one layer")
}

func TestLayersThatBreakTheRules(t *testing.T) {
	main := []*shaderlink.Unit{computeMain(t, "void surface(inout uint x); void fill(out uint x);", "surface(o[0]);")}
	hooks := []string{"surface", "fill"}
	refusedWith(t, stack(hooks, source(t, "typo.glsl", "void surfase(inout uint x) {}")), main, "typo.glsl:2:", `did you mean "surface"?`)
	refusedWith(t, stack(hooks, source(t, "in.glsl", "void surface(uint x) {}")), main, "in.glsl:2:", "void surface(uint)", "void surface(inout uint)")
	helper := source(t, "helper.glsl", "uint help() { return 1u; } void surface(inout uint x) {}")
	refusedWith(t, stack(hooks, helper, source(t, "user.glsl", "uint help(); void surface(inout uint x) { x = help(); }")), main, `"help"`, "move it to a library")
	refusedWith(t, stack(hooks), []*shaderlink.Unit{computeMain(t, "void fill(out uint x);", "fill(o[0]);")}, "may not have out parameters")
}

func TestLayoutPacksUniformsAndRenumbersConstants(t *testing.T) {
	main := computeMain(t, "void step(inout uint x);", "step(o[0]);")
	layer := source(t, "layer.glsl", `uniform Params { uint scale; uint bias; } params; buffer Extra { uint extra; } more;
		layout(constant_id = 0) const uint N = 0u;
		uint bias() { return params.bias; } void step(inout uint x) { x = x * params.scale + bias() + more.extra + N; }`)
	opts := stack([]string{"step"}, layer, layer)
	opts.Layout = shaderlink.Layout{
		PackedSlot:  shaderlink.Slot{Set: 1},
		Packed:      map[shaderlink.Global]uint32{named(t, layer, "a", "params"): 32, named(t, layer, "b", "params"): 0},
		Slots:       map[shaderlink.Global]shaderlink.Slot{named(t, layer, "a", "more"): {Set: 1, Binding: 1}, named(t, layer, "b", "more"): {Set: 1, Binding: 2}},
		ConstantIDs: map[shaderlink.Global]uint32{named(t, layer, "a", "N"): 7},
	}
	m := linkedWith(t, opts, main).Module
	expectCounts(t, m, map[string]int{" Uniform\n": 1, "SpecId 7": 1, "SpecId 0": 1})
	expectWords(t, gputest.Compute{Module: m, Buffers: gputest.Buffers{
		{Set: 1}: wordBytes(10, 2, 0, 0, 0, 0, 0, 0, 99, 3, 0, 0), {Set: 1, Binding: 1}: wordBytes(40), {Set: 1, Binding: 2}: wordBytes(1000),
	}}, (3+40)*10+2+1000)
}

func TestVaryings(t *testing.T) {
	vertex := source(t, "main.vert", "layout(location = 0) out vec2 uv; void vertex(); void main() { vertex(); }")
	fragment := source(t, "main.frag", "layout(location = 0) out vec4 c; void shade(inout vec4 c); void main() { shade(c); }")
	layer := source(t, "layer.glsl", `vec3 height; int cell = 4; bool flag;
		void vertex() { height = vec3(1); flag = true; } void shade(inout vec4 c) { c.xyz = height * cell; }`)
	opts := stack([]string{"vertex", "shade"}, layer)
	height := named(t, layer, "a", "height")
	opts.Layout.Varyings = map[shaderlink.Global]uint32{height: 1, named(t, layer, "a", "cell"): 2}
	for main, want := range map[*shaderlink.Unit]shaderlink.Variable{vertex: {Global: height, Written: true}, fragment: {Global: height, Read: true}} {
		result := linkedWith(t, opts, main)
		expectCounts(t, result.Module, map[string]int{"Location 1": 1, "Location 2": 1, " Flat": 1})
		if !slices.Contains(result.Variables, want) {
			t.Errorf("%s: variables %+v lack %+v", main.Module().Name(), result.Variables, want)
		}
	}
	opts.Layout.Varyings = map[shaderlink.Global]uint32{height: 0, named(t, layer, "a", "flag"): 3}
	refusedWith(t, opts, []*shaderlink.Unit{vertex}, `varying "height" was given output location 0, which "uv"`, `"flag" cannot be a varying`)
}
