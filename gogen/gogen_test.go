package gogen_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sinter/sinter/gogen"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

func featureModules(t testing.TB) (modules []*spirv.Module) {
	for _, name := range []string{"library.glsl", "other.glsl", "mesh.vert", "slopes.frag", "count.comp", "fan.geom", "patch.tese"} {
		m, err := newCompiler(t).CompileFile(filepath.Join("testdata", "features", name))
		if err != nil {
			t.Fatal(err)
		}
		modules = append(modules, m)
	}
	return modules
}

// hostile returns modules whose every name is an attack, or one that Go or we use.
func hostile(t *testing.T) (modules []*spirv.Module) {
	for _, name := range []string{
		"x\n}\nfunc init() { panic(1) }\n//", "*/ \"`\\\xff\u202e\ufeff", "func", "cpu", "min", "uint32", "s", "_", "1", "世界", "Invoke", "start", "t1", "Scan",
	} {
		b := spirv.NewBuilder(spirv.Version1_3)
		float := b.Float(32)
		block := b.Struct(float, float)
		b.Decorate(block, spirv.DecorationBlock)
		for i := range 2 {
			b.MemberName(block, i, name)
			b.MemberDecorate(block, i, spirv.DecorationOffset, uint32(8*i))
		}
		uniform, private := b.Variable(spirv.StorageClassUniform, block), b.Variable(spirv.StorageClassPrivate, float)
		named := []spirv.ID{block, uniform, private}
		for _, stateful := range []bool{false, true} {
			f := b.Function(float, float, float)
			local := f.Local(float)
			f.Do(spirv.OpStore, local, f.GLSL(spirv.GLSLFMin, float, f.Params[0], f.Params[1]))
			if stateful {
				f.Do(spirv.OpStore, private, f.Value(spirv.OpCompositeExtract, float, f.Value(spirv.OpLoad, block, uniform), 1))
			}
			f.Do(spirv.OpReturnValue, f.GLSL(spirv.GLSLSin, float, f.Value(spirv.OpLoad, float, local)))
			b.Linkage(f.ID, name, spirv.LinkageTypeExport)
			named = append(named, f.ID, local, f.Params[0], f.Params[1])
		}
		main := b.Function(b.Void())
		main.Do(spirv.OpReturn)
		if len(name) > 8 {
			b.EntryPoint(spirv.ExecutionModelVertex, main, name)
		}
		for _, id := range named {
			b.Name(id, name)
		}
		m, err := b.Build(name)
		if err != nil {
			t.Fatal(err)
		}
		modules = append(modules, m)
	}
	return modules
}

// The assertions are in testdata/features/use_test.go.txt, which uses the code as a game would.
func TestGeneratedCodeInUse(t *testing.T) {
	t.Parallel()
	wall, err := material.NewLoader(os.DirFS("testdata/features"), material.Options{Compiler: newCompiler(t)}).Load(t.Context(), "wall.toml")
	if err != nil {
		t.Fatal(err)
	}
	// What a setter passes on, as use_test.go.txt sees it, must suit the parameter.
	type spot struct {
		At          [2]float32
		OuterRadius float32
	}
	for name, value := range map[string]any{"paint.spots": [2]spot{{OuterRadius: 2}}, "paint.tint": [9]float32{}} {
		if p, err := wall.Params.Lookup(name); err != nil || p.Encode(make([]byte, wall.Params.BlockSize), value) != nil {
			t.Errorf("%s does not take a %T: %v", name, value, err)
		}
	}
	file := gogen.File{Package: "features", Modules: featureModules(t), Materials: []*material.Material{wall}}
	source := generate(t, file)
	if generate(t, file) != source {
		t.Error("a second run gives other code")
	}
	use, err := os.ReadFile("testdata/features/use_test.go.txt")
	if err != nil {
		t.Fatal(err)
	}
	w := newWorkspace(t)
	w.write("features/gen.go", source)
	w.write("features/use_test.go", string(use))
	w.run("test", "-vet=all", "./features")
}

func TestNamesStayNames(t *testing.T) {
	t.Parallel()
	source := generate(t, gogen.File{Package: "hostile", Modules: hostile(t)})
	file, err := parser.ParseFile(token.NewFileSet(), "", source, 0)
	if err != nil {
		t.Fatal(err)
	}
	ast.Inspect(file, func(n ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && (id.Name == "panic" || id.Name == "init") {
			t.Errorf("a name became the code %q", id.Name)
		}
		return true
	})
	w := newWorkspace(t)
	w.write("hostile/gen.go", source)
	var nameless []*spirv.Module
	for _, m := range featureModules(t)[2:] {
		result, err := shaderlink.LinkWith(shaderlink.Options{StripDebug: true}, prepare(t, m))
		if err != nil {
			t.Fatal(err)
		}
		nameless = append(nameless, result.Module)
	}
	w.write("nameless/gen.go", generate(t, gogen.File{Package: "nameless", Modules: nameless}))
	w.run("vet", "./hostile", "./nameless")
}

func TestRefusals(t *testing.T) {
	for want, source := range map[string]string{
		"bad.comp: function main: subgroups (OpGroupNonUniformIAdd)": `#extension GL_KHR_shader_subgroup_arithmetic : require
			shared int n; void main() { n = subgroupAdd(1); }`,
		"bad.comp: variable push: buffer addresses": `#extension GL_EXT_buffer_reference : require
			layout(buffer_reference) buffer Node { int n; }; layout(push_constant) uniform P { Node node; } push;
			void main() { push.node.n = 1; }`,
		"ray tracing (OpType": `#extension GL_EXT_ray_query : require
			uniform accelerationStructureEXT scene;
			void main() { rayQueryEXT q; rayQueryInitializeEXT(q, scene, 0, 1, vec3(0), 0, vec3(1), 1); }`,
		"missing": "float missing(); shared float f; void main() { f = missing(); }",
	} {
		m, err := newCompiler(t).Compile(fstest.MapFS{"bad.comp": {Data: []byte("#version 460\n" + source)}}, "bad.comp")
		if err != nil {
			t.Fatal(err)
		}
		if _, err := gogen.Generate(gogen.File{Package: "p", Modules: []*spirv.Module{m}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := gogen.Generate(gogen.File{Package: "p\nfunc init() {}"}); err == nil {
		t.Error("a package name with code in it is accepted")
	}
}

func FuzzGenerate(f *testing.F) {
	modules := append(featureModules(f), oracle.Load(f, oracle.Testdata(f, "workloads", "small", "whole.spv")))
	files, _ := filepath.Glob("testdata/agree/*.comp")
	for _, file := range files {
		m, err := newCompiler(f).CompileFile(file)
		if err != nil {
			f.Fatal(err)
		}
		modules = append(modules, m)
	}
	for i := range modules {
		f.Add(uint8(i), []byte{90, 0, 1, 3, 0})
	}
	f.Fuzz(func(t *testing.T, which uint8, edits []byte) {
		m := oracle.Mutate(modules[int(which)%len(modules)], edits)
		if m == nil {
			return
		}
		_, err := gogen.Generate(gogen.File{Package: "p", Modules: []*spirv.Module{m, modules[1]}})
		if err != nil && strings.Contains(err.Error(), "a fault in Sinter") {
			t.Fatal(err)
		}
	})
}
