package spv_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
)

// variableType returns the type of the variable with a name.
func variableType(t *testing.T, x *spv.Index, name string) spirv.ID {
	t.Helper()
	m := x.Module()
	for _, in := range m.Insts(m.Section(spirv.SectionGlobals)) {
		if in.Op() == spirv.OpVariable && x.Name(in.Result()) == name {
			return m.Pointee(in)
		}
	}
	t.Fatalf("there is no variable %q", name)
	return 0
}

func TestIndexListsEveryAttachmentInOrder(t *testing.T) {
	var x spv.Index // used again for each module, as reflection does
	for _, path := range oracle.Corpus(t) {
		m := oracle.Load(t, path)
		want := map[spirv.ID][]int{}
		for _, section := range []spirv.Section{spirv.SectionNames, spirv.SectionAnnotations} {
			for at, in := range m.Insts(m.Section(section)) {
				want[in.ID(1)] = append(want[in.ID(1)], at)
			}
		}
		x.Build(m)
		for id := range spirv.ID(m.Bound() + 2) {
			var got []int
			for at := range x.Attachments(id) {
				got = append(got, at)
			}
			if !slices.Equal(got, want[id]) {
				t.Fatalf("%s: %%%d has attachments at %v, want %v", path, id, got, want[id])
			}
		}
	}
}

func TestSpellings(t *testing.T) {
	x := spv.NewIndex(oracle.CompileWhole(t, "a.frag", `#version 450
		layout(constant_id = 7) const int N = 3;
		struct Inner { mat2x3 m; uvec2 v[2][4]; };
		struct Outer { Inner inner; float open[N]; float twice[N * 2]; };
		Outer outer;
		layout(binding = 0) uniform sampler2DArrayShadow shadow;
		layout(binding = 1, r32ui) uniform uimage2D counts;
		layout(binding = 2, input_attachment_index = 0) uniform subpassInputMS colour;
		void main() { outer.open[0] = 1.0; }`))
	outer := variableType(t, x, "outer")
	const n = "constant_id 7 (int, default 3)"
	for _, c := range []struct{ got, want string }{
		{x.Spell(outer), "Outer"},
		{x.SpellWithMembers(outer), "Outer{Inner{mat2x3 m; uvec2[2][4] v} inner; float[" + n + "] open; float[IMul(" + n + ", 2)] twice}"},
		{x.SpellStored(outer, "Outer", 1000), "Outer{Inner{mat2x3 m; uvec2[2][4] v} inner; float[constant_id=7] open; float[] twice}"},
		{x.Spell(variableType(t, x, "shadow")), "sampler2DArrayShadow"},
		{x.Spell(variableType(t, x, "counts")), "uimage2D (r32ui)"},
		{x.Spell(variableType(t, x, "colour")), "subpassInputMS"},
	} {
		if c.got != c.want {
			t.Errorf("got  %s\nwant %s", c.got, c.want)
		}
	}
}

func TestReflectionAndTheLinkerCountTheSameLocations(t *testing.T) {
	for declaration, want := range map[string]uint32{
		"float v": 1, "dvec2 v": 1, "dvec3 v": 2, "mat3x2 v": 3, "dmat2x4 v": 4, "vec2 v[2][3]": 6, "S v[2]": 10,
	} {
		source := "#version 450\nstruct S { float a[3]; dvec4 b; };\nlayout(location = 0) out DECLARATION;\nvoid main() {}"
		m := oracle.CompileWhole(t, "a.vert", strings.Replace(source, "DECLARATION", declaration, 1))
		x := spv.NewIndex(m)
		typ := variableType(t, x, "v")
		byComponents := slices.Max(x.Components(typ, 0))/spv.ComponentsPerLocation + 1
		reflection, err := reflect.Of(m)
		if err != nil {
			t.Fatal(err)
		}
		outputs := reflection.EntryPoints[0].Outputs
		byReflection := outputs[slices.IndexFunc(outputs, func(v reflect.Variable) bool { return v.Name == "v" })].Type.Locations()
		if byComponents != want || byReflection != want {
			t.Errorf("%s: %d locations by components and %d by reflection, want %d", declaration, byComponents, byReflection, want)
		}
	}
}
