//go:build cgo

package material_test

import (
	"os"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/materialsystem/material"
)

func faultLoader(t *testing.T, folder string) *material.Loader {
	return newLoader(t, os.DirFS(oracle.Testdata(t, "faults", folder)))
}

// providersOf lists the modules that supplied a function, each once.
func providersOf(m *material.Material, function string) (providers []string) {
	for _, pass := range m.Passes {
		for _, s := range pass.Stages {
			for _, call := range s.Calls {
				if call.Function == function && !slices.Contains(providers, call.Provider) {
					providers = append(providers, call.Provider)
				}
			}
		}
	}
	return providers
}

func TestAnIncludedFunctionIsNotSwapped(t *testing.T) {
	l := faultLoader(t, "included-function-swapped")
	equal(t, "fbm", providersOf(load(t, l, "before"), "fbm"), []string{"bundle.glsl"})
	_, err := l.Load(t.Context(), "after")
	wantErrors(t, err, `l.glsl:3: import "fbm" is defined differently by sinter/noise.glsl:…bundle.glsl (vendor.glsl:1)`)
}

func TestReloadSeesADuplicateFunctionChange(t *testing.T) {
	fsys := files{
		"gain.glsl": "float gain() { return K; }", "a.glsl": "#define K 1.0\n#include \"gain.glsl\"\n", "b.glsl": "#define K 1.0\n#include \"gain.glsl\"\n",
		"x.glsl": layer("float gain();\nvoid paint(inout Pixel p) { p.color *= gain(); }"),
		"m.toml": solid("libraries = ['a', 'b']\n[[layer]]\nshader = 'x'"),
	}.over()
	l := newLoader(t, fsys)
	m := load(t, l, "m")
	fsys["b.glsl"] = &fstest.MapFile{Data: []byte("#define K 2.0\n#include \"gain.glsl\"\n")}
	_, err := l.Update(material.Change{Path: "b.glsl"}).Reload(t.Context(), m)
	wantErrors(t, err, `x.glsl:3: import "gain" is defined differently by a.glsl…b.glsl`)
}

func TestHelpersMayShareTheTemplatesNames(t *testing.T) {
	l := faultLoader(t, "helper-named-like-hook")
	m := load(t, l, "m")
	validate(t, m)
	equal(t, "interpolate", len(providersOf(m, "interpolate")), 0)
	equal(t, "surface", providersOf(m, "surface"), []string{"l.glsl"})
	m = load(t, l, "lib_user")
	validate(t, m)
	equal(t, "linearToSRGB", providersOf(m, "linearToSRGB"), []string{"sinter/color.glsl"})
}

func TestALibraryReplacesAHooksDefault(t *testing.T) {
	m := loadValid(t, files{"mist.glsl": "float fog(float depth) { return depth; }", "m.toml": solid("libraries = ['mist']")})
	equal(t, "fog", providersOf(m, "fog"), []string{"mist.glsl"})
}

func TestAMisnamedSecondHookIsRefused(t *testing.T) {
	_, err := faultLoader(t, "misnamed-second-hook").Load(t.Context(), "m")
	wantErrors(t, err, `l.glsl:3: …"Displace"…the hook "displace"?`, `l.glsl:4: …"cutOut"…the hook "cutout"?`)
}

func TestABuiltInTemplatesHookIsNoMisspelling(t *testing.T) {
	l := newLoader(t, fstest.MapFS{})
	lit, err := l.Template(t.Context(), "sinter/lit")
	if err != nil {
		t.Fatal(err)
	}
	for _, hook := range lit.Hooks {
		loadValid(t, files{
			"t.toml":    "hooks = ['paint', '" + hook + "s']\n[[pass]]\nname = 'p'\ncompute = 'main.comp'",
			"main.comp": "void paint(); void " + hook + "s(); void main() { paint(); " + hook + "s(); }",
			"l.glsl":    "void paint() {} void " + hook + "() {}", "m.toml": "template = 't'\n[[layer]]\nshader = 'l'",
		})
	}
}

func TestABuiltInThatNoStageWritesIsBlamedOnTheLayer(t *testing.T) {
	_, err := faultLoader(t, "builtins-between-stages").Load(t.Context(), "material")
	wantErrors(t, err, "facets.glsl: layer facets …PrimitiveId (gl_PrimitiveID)…copy.geom never writes")
}

func TestLibrariesShareAHeadersParameters(t *testing.T) {
	m := loadValid(t, files{
		"wind.glsl": "uniform Wind { float speed; };\nuniform sampler2D gusts;\nfloat calls = 0.0;\n",
		"a.glsl":    "#include \"wind.glsl\"\nfloat a() { return speed * texture(gusts, vec2(calls++)).r; }",
		"b.glsl":    "#include \"wind.glsl\"\nfloat b() { return speed + texture(gusts, vec2(calls)).g; }",
		"x.glsl":    layer("#include \"wind.glsl\"\nfloat a(); float b();\nvoid paint(inout Pixel p) { p.color *= a() + b() + speed; }"),
		"m.toml":    solid("libraries = ['a', 'b']\nparams = { b.speed = 3, x.speed = 4 }\n[[layer]]\nshader = 'x'"),
	})
	equal(t, "speeds", []any{value(t, m, "a.speed"), value(t, m, "b.speed"), value(t, m, "x.speed")}, []any{float32(3), float32(3), float32(4)})
	equal(t, "bindings", len(m.Params.Layout.Bindings), 2)
}
