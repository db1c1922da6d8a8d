package gogen_test

import (
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/shaders"
	"github.com/sinter/sinter/spirv"
)

func prepare(t *testing.T, m *spirv.Module) *shaderlink.Unit {
	t.Helper()
	unit, err := shaderlink.Prepare(m)
	if err != nil {
		t.Fatal(err)
	}
	return unit
}

func link(t *testing.T, main *spirv.Module, libraries ...*spirv.Module) *spirv.Module {
	t.Helper()
	var units []*shaderlink.Unit
	for _, m := range libraries {
		units = append(units, prepare(t, m))
	}
	result, err := shaderlink.LinkWith(shaderlink.Options{AssignFree: true}, prepare(t, main), units...)
	if err != nil {
		t.Fatal(err)
	}
	return result.Module
}

func builtIn(t testing.TB, name string) *spirv.Module {
	t.Helper()
	data, err := shaders.FS.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	m, err := spirv.Parse(name, data)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// withoutDerivatives makes each derivative in y a cosine and the others a negation, so that
// compute can run the rest. Were both the same, a surface's area would be rounding error.
func withoutDerivatives(t *testing.T, m *spirv.Module) *spirv.Module {
	words := slices.Clone(m.Words()[:spirv.HeaderWords])
	var glsl uint32
	for _, in := range m.Insts(m.All()) {
		switch name, _ := in.Text(2); {
		case in.Op() == spirv.OpDPdy:
			words = spirv.AppendInst(words, spirv.OpExtInst, in[1], in[2], glsl, uint32(spirv.GLSLCos), in[3])
		case spirv.OpDPdx <= in.Op() && in.Op() <= spirv.OpFwidthCoarse:
			words = spirv.AppendInst(words, spirv.OpFNegate, in[1:]...)
		case in.Op() == spirv.OpExtInstImport && name == spirv.GLSLSet:
			glsl = in[1]
			fallthrough
		default:
			words = append(words, in...)
		}
	}
	m, err := spirv.FromWords(m.Name(), words)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// builtInTrials calls every function of the built-in libraries and layers.
func builtInTrials(t *testing.T) (trials []trial) {
	record, err := os.ReadFile("testdata/agree/record.glsl")
	if err != nil {
		t.Fatal(err)
	}
	names, _ := fs.Glob(shaders.FS, "sinter/*.glsl.spv")
	for _, name := range names {
		if name == "sinter/skin.glsl.spv" || name == "sinter/morph.glsl.spv" {
			continue // they read a mesh's storage buffers, which a trial does not have
		}
		libraries := []*spirv.Module{withoutDerivatives(t, builtIn(t, name))}
		for _, other := range []string{"sinter/noise.glsl.spv", "sinter/environment.glsl.spv"} {
			if other != name {
				libraries = append(libraries, builtIn(t, other))
			}
		}
		files := fstest.MapFS{"main.comp": {Data: []byte("#version 450\n" + string(record) + callEveryExport(t, libraries[0]))}}
		main, err := newCompiler(t).Compile(files, "main.comp")
		if err != nil {
			t.Fatal(name, err)
		}
		trials = append(trials, trial{name, link(t, main, libraries...), nil, recorded})
	}
	if len(trials) < 10 {
		t.Fatalf("only %d built-in libraries", len(trials))
	}
	return trials
}

var structPattern = regexp.MustCompile(`(\w+)\{([^}]*)\}`)

func callEveryExport(t *testing.T, library *spirv.Module) string {
	all, err := notes.Read(library)
	if err != nil {
		t.Fatal(err)
	}
	values := map[string]string{
		"float": "unit()", "int": "3", "uint": "anyUint()", "bool": "false", "mat4": "mat4(unit())", "mat3": "mat3(unit())",
		"vec2": "abs(any3().xy)", "vec3": "normalize(abs(any3()))", "vec4": "abs(any4())", "uvec4": "uvec4(0, 1, 2, 3)",
	}
	var declarations, calls strings.Builder
	for _, export := range prepare(t, library).Exports() {
		at := slices.IndexFunc(all, func(n notes.Note) bool { return n.Target == export.ID && n.Key == notes.Signature })
		signature := notes.Function(all[at].Value)
		if strings.Contains(string(signature), "sampler") {
			continue // the layer's hook calls it, with the layer's own texture
		}
		for _, s := range structPattern.FindAllStringSubmatch(string(signature), -1) {
			if values[s[1]] == "" {
				var members, puts []string
				for member := range strings.SplitSeq(s[2], "; ") {
					typ, name, _ := strings.Cut(member, " ")
					members, puts = append(members, values[typ]), append(puts, "put(s."+name+");")
				}
				values[s[1]] = s[1] + "(" + strings.Join(members, ", ") + ")"
				fmt.Fprintf(&declarations, "struct %s { %s; };\nvoid put(%[1]s s) { %[3]s }\n", s[1], s[2], strings.Join(puts, " "))
			}
		}
		declarations.WriteString(signature.Spell(export.Name, false) + ";\n")
		result, params := notes.Function(structPattern.ReplaceAllString(string(signature), "$1")).Parts()
		var setUp, args, after []string
		for i, param := range params {
			direction, typ, _ := strings.Cut(param, " ")
			setUp, args = append(setUp, fmt.Sprintf("%s a%d = %s;", typ, i, values[typ])), append(args, fmt.Sprint("a", i))
			if direction != "in" {
				after = append(after, fmt.Sprintf("put(a%d);", i))
			}
		}
		call := export.Name + "(" + strings.Join(args, ", ") + ")"
		if result != "void" {
			call = "put(" + call + ")"
		}
		fmt.Fprintf(&calls, "{ %s %s; %s }\n", strings.Join(setUp, " "), call, strings.Join(after, " "))
	}
	return declarations.String() + "void main() {\n" + calls.String() + "}\n"
}
