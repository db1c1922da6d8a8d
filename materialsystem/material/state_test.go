package material_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/spirv"
)

const (
	bareVertex = "#version 450\nvoid main() { gl_Position = vec4(0); }\n"
	colorOut   = "#version 450\nlayout(location = 0) out vec4 color;\n"
)

func TestBlendingTurnsDepthWritesOffUnlessAskedFor(t *testing.T) {
	f := files{
		"t.vert": bareVertex, "t.frag": colorOut + "void main() { color = vec4(1); }",
		"t.toml": `pass = [
			{ name = 'plain', vertex = 't.vert', fragment = 't.frag' },
			{ name = 'blends', vertex = 't.vert', fragment = 't.frag', state = { blend = 'additive' } },
			{ name = 'asks', vertex = 't.vert', fragment = 't.frag', state = { depth_write = true } },
			{ name = 'fixed', vertex = 't.vert', fragment = 't.frag', overrides = ['cull'] },
			{ name = 'depth', vertex = 't.vert' }]`,
	}
	for state, want := range map[string]string{
		"":                                    "plain asks fixed depth",
		"blend = 'opaque'":                    "plain blends asks fixed depth",
		"blend = 'alpha'":                     "asks fixed depth",
		"blend = { dst = 'one' }":             "asks fixed depth",
		"blend = 'alpha', depth_write = true": "plain blends asks fixed depth",
		"depth_write = false":                 "fixed",
	} {
		f["m.toml"] = "template = 't'\nstate = { " + state + " }"
		var writing []string
		for _, pass := range loadValid(t, f).Passes {
			if !pass.State.NoDepthWrite {
				writing = append(writing, pass.Name)
			}
		}
		if got := strings.Join(writing, " "); got != want {
			t.Errorf("with {%s}, depth is written in %q, want %q", state, got, want)
		}
	}
}

// holds reports whether a module has a 32-bit constant with these bits.
func holds(m *spirv.Module, bits uint32) bool {
	for _, in := range m.Insts(m.Section(spirv.SectionGlobals)) {
		if in.Op() == spirv.OpConstant && in.Word(3) == bits {
			return true
		}
	}
	return false
}

func TestStateConstantsFollowEachPass(t *testing.T) {
	f := files{
		"t.frag": colorOut + "void main() { color = vec4(1); }",
		"t.vert": `#version 450
			layout(constant_id = 0) const int BLEND = 0; // @state blend
			layout(constant_id = 1) const uint CULL = 0; // @state cull
			layout(constant_id = 2) const bool COVERAGE = false; // @state alpha_to_coverage
			const int CODE = 7000 + 100 * BLEND + 10 * int(CULL) + int(COVERAGE);
			layout(location = 0) in int index;
			void main() { gl_Position = vec4(index + CODE); }`,
		"t.toml": `pass = [
			{ name = 'depth', vertex = 't.vert', overrides = [], state = { cull = 'front' } },
			{ name = 'glow', vertex = 't.vert', fragment = 't.frag', overrides = [], state = { blend = 'additive' } },
			{ name = 'forward', vertex = 't.vert', fragment = 't.frag' }]`,
	}
	for state, want := range map[string][3]uint32{
		"":                                       {7010, 7300, 7000},
		"blend = 'premultiplied', cull = 'none'": {7210, 7300, 7220},
		"blend = { src = 'dst_color', dst = 'zero' }":       {7410, 7300, 7400},
		"blend = { dst = 'one' }, alpha_to_coverage = true": {7511, 7300, 7501},
	} {
		f["m.toml"] = "template = 't'\nstate = { " + state + " }"
		m := loadValid(t, f)
		for i, pass := range m.Passes {
			if !holds(pass.Stages[0].Module, want[i]) {
				t.Errorf("with {%s}, pass %s does not compute %d", state, pass.Name, want[i])
			}
		}
		if len(m.Params.List) != 0 {
			t.Errorf("%s is a parameter", m.Params.List[0].Name)
		}
		f["m.toml"] = m.Recipe()
		if !slices.Equal(fingerprints(loadValid(t, f)), fingerprints(m)) {
			t.Errorf("with {%s}, the recipe gives other code", state)
		}
	}
}

func TestMisusedStateAnnotationIsAnError(t *testing.T) {
	const constant = "layout(constant_id = 0) const "
	for declaration, want := range map[string]string{
		constant + "int X = 0; // @state blnd":              `"blend"`,
		constant + "int X = 0; // @state blend @default 1":  "remove @default",
		constant + "float X = 0; // @state blend":           "is for an int",
		constant + "int X = 0; // @state alpha_to_coverage": "is for a bool",
	} {
		f := files{"m.toml": stack("l.glsl"), "l.glsl": layer(declaration + "\nvoid move(inout Point p) { p.at.x = float(X); }")}
		_, err := newLoader(t, f.over()).Load(t.Context(), "m")
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "l.glsl:3") {
			t.Errorf("%s: got %v, want l.glsl:3 and %s", declaration, err, want)
		}
	}
}

func TestOpaqueMaterialsShareTheirDepthStages(t *testing.T) {
	l := newLoader(t, files{
		"a.toml": "template = 'sinter/lit'\n[[layer]]\nshader = 'sinter/solid'",
		"b.toml": "template = 'sinter/lit'\n[[layer]]\nshader = 'sinter/pbr'",
	}.over())
	if !slices.Equal(load(t, l, "a").Pass("depth").Stages, load(t, l, "b").Pass("depth").Stages) {
		t.Error("the depth pass was linked again for a layer that it does not run")
	}
}

func TestOwnDepthVertexModuleNeedNotInterpolate(t *testing.T) {
	loadValid(t, files{
		"skinned.vert": "#version 450\n#include <sinter/mesh.glsl>\nvoid main() { meshVertex(); }",
		"t.toml": `hooks = ['displace', 'interpolate', 'cutout', 'surface', 'finish']
			libraries = ['sinter/color']
			pass = [{ name = 'forward', vertex = 'sinter/forward.vert', fragment = 'sinter/unlit.frag' },
				{ name = 'depth', vertex = 'skinned.vert', fragment = 'sinter/depth.frag', overrides = ['cull'] }]`,
		"fade.glsl": "#version 450\n#include <sinter/surface.glsl>\nfloat fade; // @varying\n" +
			"void interpolate(Vertex v) { fade = v.uv.x; }\nvoid surface(inout Surface s) { s.alpha = fade; }",
		"m.toml": "template = 't'\nstate = { blend = 'alpha' }\n[[layer]]\nshader = 'fade.glsl'",
	})
}

// storesOfOne counts the stores of the constant 1.0.
func storesOfOne(m *spirv.Module) (count int) {
	for _, in := range m.Insts(m.Section(spirv.SectionFunctions)) {
		if in.Op() == spirv.OpStore && m.Def(in.ID(2)).Op() == spirv.OpConstant && m.Def(in.ID(2)).Word(3) == 0x3f800000 {
			count++
		}
	}
	return count
}

func TestPointsGetASizeInTheLastStageBeforeTheRasteriser(t *testing.T) {
	geometry := func(output string) string {
		return "#version 450\nlayout(points) in;\nlayout(" + output + ", max_vertices = 3) out;\nvoid main() { gl_Position = vec4(0); EmitVertex(); }"
	}
	f := files{
		"t.vert":      bareVertex,
		"narrow.vert": "#version 450\nout gl_PerVertex { vec4 gl_Position; };\nvoid main() { gl_Position = vec4(0); }",
		"dots.geom":   geometry("points"), "cards.geom": geometry("triangle_strip"),
		"t.tesc": "#version 450\nlayout(vertices = 3) out;\nvoid main() {}",
		"t.tese": "#version 450\nlayout(triangles, point_mode) in;\nvoid main() { gl_Position = vec4(0); }",
		"m.toml": "template = 't'",
	}
	for pass, want := range map[string]string{
		"vertex = 't.vert'": "[0]",
		"vertex = 't.vert', state = { polygon_mode = 'point' }":                       "[1]",
		"vertex = 'narrow.vert', state = { topology = 'points' }":                     "[1]",
		"vertex = 't.vert', geometry = 'dots.geom', state = { topology = 'points' }":  "[0 2]",
		"vertex = 't.vert', geometry = 'cards.geom', state = { topology = 'points' }": "[0 0]",
		"vertex = 't.vert', tess_control = 't.tesc', tess_evaluation = 't.tese'":      "[0 0 1]",
	} {
		f["t.toml"] = "pass = [{ name = 'forward', " + pass + " }]"
		var stores []int
		for _, stage := range loadValid(t, f).Passes[0].Stages {
			stores = append(stores, storesOfOne(stage.Module))
		}
		if got := fmt.Sprint(stores); got != want {
			t.Errorf("%s: the stages store a size %s times, want %s", pass, got, want)
		}
	}
	for _, template := range []string{"sinter/lit", "sinter/unlit"} {
		m := loadValid(t, files{"m.toml": "template = '" + template + "'\nstate = { polygon_mode = 'point' }"})
		if storesOfOne(m.Passes[0].Stages[0].Module) <= storesOfOne(m.Passes[1].Stages[0].Module) {
			t.Errorf("%s draws points with no size", template)
		}
	}
}

func TestMeshShaderMustSizeItsPoints(t *testing.T) {
	for statement, fails := range map[string]bool{"": true, "gl_MeshVerticesEXT[0].gl_PointSize = 2.0;": false} {
		fsys := files{
			"t.mesh": "#version 450\n#extension GL_EXT_mesh_shader : require\nlayout(points, max_vertices = 1, max_primitives = 1) out;\n" +
				"void main() { SetMeshOutputsEXT(1, 1); gl_MeshVerticesEXT[0].gl_Position = vec4(0); gl_PrimitivePointIndicesEXT[0] = 0; " + statement + " }",
			"t.toml": "pass = [{ name = 'forward', mesh = 't.mesh' }]", "m.toml": "template = 't'",
		}.over()
		_, err := newLoader(t, fsys).Load(t.Context(), "m")
		if fails {
			wantErrors(t, err, `t.mesh: pass "forward" draws points: a mesh shader must set gl_PointSize for each vertex`)
		} else if err != nil {
			t.Error(err)
		}
	}
}
