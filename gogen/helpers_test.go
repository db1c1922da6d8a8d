package gogen_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/gogen"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/spirv"
)

// A workspace is a Go module that holds generated code and a copy of the support
// package, and nothing else that it could import.
type workspace struct {
	*testing.T
	dir string
}

func newWorkspace(t *testing.T) workspace {
	w := workspace{t, t.TempDir()}
	w.write("go.mod", "module github.com/sinter/sinter\n\ngo 1.26\n")
	if err := os.CopyFS(filepath.Join(w.dir, "gogen", "cpu"), os.DirFS("cpu")); err != nil {
		t.Fatal(err)
	}
	return w
}

func (w workspace) write(name, text string) {
	w.Helper()
	name = filepath.Join(w.dir, name)
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		w.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
		w.Fatal(err)
	}
}

// run runs the go command without cgo, and fails the test if that fails.
func (w workspace) run(args ...string) []byte {
	w.Helper()
	cmd := exec.CommandContext(w.Context(), "go", args...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = w.dir, &stderr
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off", "GOFLAGS=-trimpath")
	out, err := cmd.Output()
	if err != nil {
		w.Fatalf("go %s: %v\n%s%s", args[0], err, out, &stderr)
	}
	return out
}

func generate(t *testing.T, file gogen.File) string {
	t.Helper()
	source, err := gogen.Generate(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(source)
}

func newCompiler(t testing.TB) *glsl.Compiler {
	t.Helper()
	c, err := glsl.New(glsl.Options{})
	if err != nil {
		oracle.Missing(t, "libshaderc")
	}
	return c
}

func renamed(t testing.TB, name string, m *spirv.Module) *spirv.Module {
	t.Helper()
	m, err := spirv.Parse(name, m.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	return m
}
