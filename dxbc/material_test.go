//go:build cgo

package dxbc_test

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sinter/sinter/dxbc"
	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/vulkan"
)

// game has a template whose pass runs some stages between cover.vs and paint.ps.
func game(t *testing.T, stages string) fstest.MapFS {
	files := fstest.MapFS{
		"t.toml": {Data: []byte("[[pass]]\nname = \"main\"\nfragment = \"paint.cso\"\nvertex = \"cover.vs.dxbc\"\nstate = { cull = \"none\" }\n" + stages)},
		"m.toml": {Data: []byte("template = \"t\"\n[params]\npaint.tint = [0.4, 0, 0]")},
		// Its content, and not its name, says what it is.
		"paint.cso": {Data: stored(t, "paint.ps.dxbc")},
	}
	for _, name := range []string{"cover.vs.dxbc", "patch.hs.dxbc", "patch.ds.dxbc", "swap.gs.dxbc"} {
		files[name] = &fstest.MapFile{Data: stored(t, name)}
	}
	return files
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantPicture draws the material, and checks a discarded pixel and its neighbour.
func wantPicture(t *testing.T, d *vulkan.Device, files fs.FS, options materialsystem.Options, want [4]uint8) {
	t.Helper()
	system := gputest.Keep(materialsystem.New(d, files, options))(t)
	m, err := system.Load(t.Context(), "m")
	must(t, err)
	target := gputest.Keep(d.NewRenderTarget(vulkan.RenderTargetDesc{Width: 8, Height: 8, Colors: []vulkan.Format{vulkan.RGBA8}}))(t)
	pass, instance := system.NewPass(materialsystem.PassDesc{Name: "main", Target: target.Target()}), m.NewInstance()
	must(t, d.Submit(func(r *vulkan.Recorder) error {
		must(t, system.BeginFrame(r))
		r.BeginPass(target, [4]float32{})
		_, err := pass.Bind(r, instance)
		must(t, err)
		r.Draw(3, 1, 5, 0) // SV_VertexID starts at 0 all the same
		r.EndPass()
		return nil
	}))
	data, err := target.Color(0).Read(0)
	must(t, err)
	row := vulkan.Values[[4]uint8](data)[8*6:]
	for i := range want {
		if difference := int(row[3][i]) - int(want[i]); row[2][i] != 0 || difference < -1 || difference > 1 {
			t.Fatalf("the pixels are %v and %v, want zeros and %v", row[2], row[3], want)
		}
	}
}

func TestStagesDrawInAMaterial(t *testing.T) {
	for name, c := range map[string]struct {
		stages, feature string
		green           uint8
	}{
		"vertex and pixel": {"", "shaderDemoteToHelperInvocation", 191},
		"tessellated":      {"tess_control = \"patch.hs.dxbc\"\ntess_evaluation = \"patch.ds.dxbc\"", "tessellationShader", 153},
		"geometry":         {"geometry = \"swap.gs.dxbc\"", "geometryShader", 64},
	} {
		t.Run(name, func(t *testing.T) {
			gputest.WithFeatures(t, []string{c.feature, "shaderDemoteToHelperInvocation", "shaderDrawParameters"}, func(d *vulkan.Device) {
				wantPicture(t, d, game(t, c.stages), materialsystem.Options{Compiler: dxbc.Compiler{}}, [4]uint8{102, c.green, 51, 128})
			})
		})
	}
}

func TestAPackNeedsNoTranslator(t *testing.T) {
	gputest.WithFeatures(t, []string{"shaderDemoteToHelperInvocation", "shaderDrawParameters"}, func(d *vulkan.Device) {
		out := filepath.Join(t.TempDir(), "game.zip")
		_, err := material.Build(t.Context(), game(t, ""), out, material.BuildOptions{Options: material.Options{Compiler: dxbc.Compiler{}}})
		must(t, err)
		pack, err := material.OpenPack(out)
		must(t, err)
		defer pack.Close()
		wantPicture(t, d, pack, materialsystem.Options{}, [4]uint8{102, 191, 51, 128})
	})
}

func TestAChangedShaderReloads(t *testing.T) {
	l := material.NewLoader(game(t, ""), material.Options{Compiler: dxbc.Compiler{}})
	m, err := l.Load(t.Context(), "m")
	must(t, err)
	listing := string(stored(t, "paint.ps.asm"))
	edit := func(old, with string) (*material.Material, error) {
		return l.Update(material.Change{Path: "paint.cso", Data: assemble(t, strings.Replace(listing, old, with, 1))}).Reload(t.Context(), m)
	}
	next, err := edit("l(0.25)", "l(0.5)")
	must(t, err)
	if stages := next.Passes[0].Stages; stages[0] != m.Passes[0].Stages[0] || stages[1].Fingerprint == m.Passes[0].Stages[1].Fingerprint {
		t.Error("the edit did not change the pixel shader alone")
	}
	_, err = edit("#input texcoord 0", "#input NORMAL 0")
	if err == nil || !strings.Contains(err.Error(), "t.toml:3: paint.cso reads NORMAL0, which cover.vs.dxbc does not output") {
		t.Errorf("a semantic that nothing supplies gave %v", err)
	}
}

func TestGLSLCallsALibrary(t *testing.T) {
	compiler, err := glsl.New(glsl.Options{})
	if err != nil {
		oracle.Missing(t, err.Error())
	}
	main, err := compiler.Compile(fstest.MapFS{"main.comp": {Data: []byte(`#version 450
layout(binding = 0) buffer B { vec2 v; int calls; };
vec2 turn(mat2 m, vec2 v, inout int calls);
void main() { int n = calls; v = turn(mat2(1, 2, 3, 4), v, n); calls = n; }`)}}, "main.comp")
	must(t, err)
	linked := link(t, main, translate(t, stored(t, "turn.lib.dxbc"), dxbc.Options{}))
	after := gputest.Run(t, nil, gputest.Compute{Module: linked, Buffers: gputest.Buffers{
		{}: vulkan.Bytes(words{f32(1), f32(10), 5, 0}), {Binding: 1}: vulkan.Bytes(words{f32(2), 0, 0, 0}),
	}})
	wantWords(t, vulkan.Values[uint32](after[gputest.Slot{}]), words{f32(62), f32(84), 6, 0})
}
