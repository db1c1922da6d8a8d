package vk

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/sinter/sinter/internal/testkit/oracle"
)

// The C compiler judges every generated size, offset and constant against vulkan.h.
func TestTypesMatchTheHeader(t *testing.T) {
	const include = "#define VK_ENABLE_BETA_EXTENSIONS\n#include <stddef.h>\n#include <vulkan/vulkan.h>\n"
	compile := func(source string) error {
		_, err := oracle.Run(t, []byte(include+source), oracle.Path(t, "cc"), "-fsyntax-only", "-xc", "-")
		return err
	}
	if compile("") != nil {
		oracle.Missing(t, "vulkan.h")
	}
	set := token.NewFileSet()
	file, err := parser.ParseFile(set, "types_gen.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	result, _ := parser.ParseFile(set, "", "package vk; type Result int32", 0)
	pkg, err := (&types.Config{Importer: importer.Default()}).Check("vk", set, []*ast.File{file, result}, nil)
	if err != nil {
		t.Fatal(err)
	}
	sizes := types.SizesFor("gc", runtime.GOARCH)
	var source strings.Builder
	equal := func(expression, value string) {
		fmt.Fprintf(&source, "_Static_assert(%s == %s, %q);\n", expression, value, expression)
	}
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		if c, ok := object.(*types.Const); ok {
			if value := c.Val().ExactString(); value[0] != '"' {
				equal("VK_"+name, value+"ull")
			}
			continue
		}
		equal("sizeof(Vk"+name+")", fmt.Sprint(sizes.Sizeof(object.Type())))
		if s, ok := object.Type().Underlying().(*types.Struct); ok {
			fields := slices.Collect(s.Fields())
			for i, offset := range sizes.Offsetsof(fields) {
				member := strings.ToLower(fields[i].Name()[:1]) + fields[i].Name()[1:]
				equal("offsetof(Vk"+name+", "+member+")", fmt.Sprint(offset))
			}
		}
	}
	if n := strings.Count(source.String(), "\n"); n < 1000 {
		t.Errorf("only %d checks", n)
	}
	if err := compile(source.String()); err != nil {
		t.Error(err)
	}
}

func TestArenaTagsAndAllocatesNothing(t *testing.T) {
	large := make([]uint32, 3*arenaChunk)
	large[len(large)-1] = 7
	if n := testing.AllocsPerRun(10, func() {
		var a Arena
		defer a.Free()
		infos := unsafe.Slice(Array(&a, []ShaderModuleCreateInfo{{}, {PCode: Array(&a, large)}}), 2)
		app := Put(&a, ApplicationInfo{PEngineName: a.String("ab")})
		if infos[1].SType != 16 || unsafe.Slice(infos[1].PCode, len(large))[len(large)-1] != 7 || Text(unsafe.Slice(app.PEngineName, 3)) != "ab" {
			t.Error("the arena lost something")
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
