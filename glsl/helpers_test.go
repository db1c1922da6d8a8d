package glsl_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

const v450 = "#version 450\n"

// files holds sources by path.
type files map[string]string

func (f files) fs() fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

func newCompiler(t testing.TB, options glsl.Options) *glsl.Compiler {
	t.Helper()
	c, err := glsl.New(options)
	if err != nil {
		oracle.Missing(t, err.Error())
	}
	return c
}

// onBoth runs a test with the default libshaderc and with the oldest installed,
// which it reaches through its glslc.
func onBoth(t *testing.T, options glsl.Options, test func(*testing.T, *glsl.Compiler)) {
	t.Parallel()
	programs := oracle.Versions(t, "glslc")
	for name, library := range map[string]string{"default": "", "glslc": programs[len(programs)-1]} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			options := options
			options.Library = library
			test(t, newCompiler(t, options))
		})
	}
}

// compile returns a valid module that holds no trace of the stand-ins.
func compile(t *testing.T, c *glsl.Compiler, name string, sources files) *spirv.Module {
	t.Helper()
	m, err := c.Compile(sources.fs(), name)
	if err != nil {
		t.Fatal(err)
	}
	oracle.ValidateUnlinked(t, m)
	if text := string(m.Bytes()); strings.Contains(text, "stand_in") || strings.Contains(text, "stand-in") {
		t.Fatalf("stand-ins are left:\n%s", oracle.Disassemble(t, m))
	}
	return m
}

func compileText(t *testing.T, c *glsl.Compiler, name, text string) *spirv.Module {
	t.Helper()
	return compile(t, c, name, files{name: text})
}

func prepare(t *testing.T, modules ...*spirv.Module) (units []*shaderlink.Unit) {
	t.Helper()
	for _, m := range modules {
		unit, err := shaderlink.Prepare(m)
		if err != nil {
			t.Fatal(err)
		}
		units = append(units, unit)
	}
	return units
}

// link links a main module, which comes first, with libraries.
func link(t *testing.T, modules ...*spirv.Module) *spirv.Module {
	t.Helper()
	units := prepare(t, modules...)
	m, err := shaderlink.Link(units[0], units[1:]...)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// nameOf returns the source's name for an id, or for a member if that is not negative.
func nameOf(m *spirv.Module, id spirv.ID, member int) string {
	for _, in := range m.Insts(m.Section(spirv.SectionNames)) {
		if in.ID(1) != id {
			continue
		}
		if in.Op() == spirv.OpName && member < 0 {
			name, _ := in.Text(2)
			name, _, _ = strings.Cut(name, "(")
			if name == "" {
				return nameOf(m, m.Def(m.Def(id).Type()).ID(3), -1)
			}
			return name
		}
		if in.Op() == spirv.OpMemberName && int(in[2]) == member {
			name, _ := in.Text(3)
			return "." + name
		}
	}
	return fmt.Sprint("%", id)
}

// notesOf returns "NAME KEY VALUE" for each note whose key has one of the prefixes.
func notesOf(t *testing.T, m *spirv.Module, prefixes ...string) (list []string) {
	t.Helper()
	all, err := notes.Read(m)
	if err != nil {
		t.Fatal(err)
	}
	for _, n := range all {
		if slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(string(n.Key), p) }) {
			list = append(list, strings.TrimSpace(fmt.Sprint(nameOf(m, n.Target, n.Member), " ", n.Key, " ", n.Value)))
		}
	}
	return list
}

// linkageOf returns "NAME LINKAGE" for each import and export.
func linkageOf(m *spirv.Module) (list []string) {
	for _, in := range m.Insts(m.Section(spirv.SectionAnnotations)) {
		if in.Op() == spirv.OpDecorate && spirv.Decoration(in[2]) == spirv.DecorationLinkageAttributes {
			name, next := in.Text(3)
			list = append(list, fmt.Sprint(name, " ", spirv.LinkageType(in[next])))
		}
	}
	return list
}

func count(m *spirv.Module, op spirv.Op) (n int) {
	for _, in := range m.Insts(m.All()) {
		if in.Op() == op {
			n++
		}
	}
	return n
}

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}
