package shaderlink_test

import (
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/shaderlink"
)

func TestAWrapperStandsInForItsLayer(t *testing.T) {
	main := source(t, "main.comp", `layout(binding = 0) buffer Out { uint words[]; };
		uint pick(uint n); void main() { words[0] = pick(2u); }`)
	library := source(t, "default.glsl", "uint pick(uint n) { return n + 1u; }")
	wrapper, err := shaderlink.PrepareWith(source(t, "wrapper.glsl", `
		uint inner(uint n) { return 0u; } uint fallback(uint n) { return 0u; } uint help(uint n) { return 0u; }
		uint pick(uint n) { return 100u * inner(n) + 10u * fallback(n) + help(n); }`).Module(),
		shaderlink.Linkage{Imports: []shaderlink.Rename{
			{Function: "inner", Symbol: shaderlink.WrappedPrefix + "pick"},
			{Function: "fallback", Symbol: shaderlink.DefaultPrefix + "pick"},
			{Function: "help", Symbol: shaderlink.HelperPrefix + "pick"},
		}})
	if err != nil {
		t.Fatal(err)
	}
	opts := shaderlink.Options{Hooks: []string{"pick"}, Layers: []shaderlink.Layer{
		{Name: "helper", Unit: source(t, "helper.glsl", "uint pick(uint n) { return n + 3u; }"), Helps: "wrapper"},
		{Name: "wrapper", Unit: wrapper, Wraps: "layer"},
		{Name: "layer", Unit: source(t, "layer.glsl", "uint pick(uint n) { return n + 2u; }")},
	}}
	expectWords(t, gputest.Compute{Module: linkedWith(t, opts, main, library).Module}, 435)

	opts.Layers[1].Wraps = "other"
	refusedWith(t, opts, []*shaderlink.Unit{main, library}, `layer "wrapper" must wrap a plain layer`, `"other"`)
}
