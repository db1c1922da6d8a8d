// Package oracle gives tests the outside tools that judge our output, and the
// modules to try it on.
//
// A tool is looked for on PATH and in the conda-forge prefix that SINTER_TOOLS
// names. A missing tool skips a test, unless CI is set: then it fails it.
package oracle

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/spirv"
)

// Missing ends a test that lacks something: it fails in CI and skips elsewhere.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is missing; `make test` installs it", what)
	}
	t.Skipf("%s is missing; `make test` installs it", what)
}

// Versions returns every installed copy of a tool, the newest first.
func Versions(t testing.TB, name string) []string {
	t.Helper()
	var found []string
	candidates := []string{name}
	if prefix := os.Getenv("SINTER_TOOLS"); prefix != "" {
		candidates = []string{filepath.Join(prefix, "bin", name), name}
	}
	for _, c := range candidates {
		if path, err := exec.LookPath(c); err == nil && !slices.Contains(found, path) {
			found = append(found, path)
		}
	}
	if len(found) == 0 {
		Missing(t, name)
	}
	return found
}

// Path returns the newest copy of a tool.
func Path(t testing.TB, name string) string {
	t.Helper()
	return Versions(t, name)[0]
}

// Run runs a program on input and returns what it writes to standard output.
// A failure's error holds everything that it printed.
func Run(t testing.TB, input []byte, program string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(t.Context(), program, args...)
	var stdout, stderr bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(input), &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return nil, fmt.Errorf("%s: %w\n%s%s", program, err, &stderr, &stdout)
	}
	return stdout.Bytes(), nil
}

// TargetEnv returns the oldest Vulkan environment, 1.1 or later, that takes a version.
func TargetEnv(v spirv.Version) string {
	switch {
	case v <= spirv.Version1_3:
		return "vulkan1.1"
	case v <= spirv.Version1_5:
		return "vulkan1.2"
	}
	return "vulkan1.3"
}

// Validate fails the test unless every spirv-val accepts m for Vulkan.
func Validate(t testing.TB, m *spirv.Module, flags ...string) {
	t.Helper()
	validate(t, m, TargetEnv(m.Version()), flags)
}

// ValidateUnlinked is Validate for a module that still has linkage, which
// Vulkan does not allow.
func ValidateUnlinked(t testing.TB, m *spirv.Module, flags ...string) {
	t.Helper()
	validate(t, m, "spv"+m.Version().String(), flags)
}

func validate(t testing.TB, m *spirv.Module, env string, flags []string) {
	t.Helper()
	for _, tool := range Versions(t, "spirv-val") {
		if _, err := Run(t, m.Bytes(), tool, slices.Concat(flags, []string{"--target-env", env, "-"})...); err != nil {
			t.Fatalf("%s: %v", m.Name(), err)
		}
	}
}

// Assemble turns SPIR-V assembly into a module of a version.
func Assemble(t testing.TB, name string, version spirv.Version, text string) *spirv.Module {
	t.Helper()
	return parse(t, name, AssembleBytes(t, version, text), nil)
}

// AssembleBytes is [Assemble] for a module that may not parse.
func AssembleBytes(t testing.TB, version spirv.Version, text string) []byte {
	t.Helper()
	data, err := Run(t, []byte(text), Path(t, "spirv-as"), "--target-env", "spv"+version.String(), "-o", "-", "-")
	if err != nil && strings.Contains(err.Error(), "Invalid capability") {
		t.Log(err)
		Missing(t, "a newer SPIRV-Tools, such as conda-forge's,")
	}
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Disassemble returns m as assembly text.
func Disassemble(t testing.TB, m *spirv.Module) string {
	t.Helper()
	text, err := Run(t, m.Bytes(), Path(t, "spirv-dis"), "--no-header", "--no-indent", "-")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// CompileWhole compiles a complete GLSL shader with the newest glslangValidator,
// for Vulkan 1.1 unless flags say otherwise. The name's extension gives the stage.
func CompileWhole(t testing.TB, name, source string, flags ...string) *spirv.Module {
	t.Helper()
	return CompileWith(t, Path(t, "glslangValidator"), name, source, flags...)
}

// CompileWith is CompileWhole with one of the [Versions] of glslangValidator.
func CompileWith(t testing.TB, glslang, name, source string, flags ...string) *spirv.Module {
	t.Helper()
	dir := t.TempDir()
	in, out := filepath.Join(dir, filepath.Base(name)), filepath.Join(dir, "out.spv")
	if err := os.WriteFile(in, []byte(source), 0o644); err != nil {
		t.Fatal(err)
	}
	if !slices.Contains(flags, "--target-env") {
		flags = append(flags, "--target-env", "vulkan1.1")
	}
	if _, err := Run(t, nil, glslang, append(flags, "-V", in, "-o", out)...); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(out)
	return parse(t, name, data, err)
}

// Load parses a file, and names the module after the last element of its path.
func Load(t testing.TB, path string) *spirv.Module {
	t.Helper()
	data, err := os.ReadFile(path)
	return parse(t, filepath.Base(path), data, err)
}

func parse(t testing.TB, name string, data []byte, err error) *spirv.Module {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	m, err := spirv.Parse(name, data)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// Testdata returns a path under the repository's shared testdata folder.
func Testdata(t testing.TB, elem ...string) string {
	t.Helper()
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return filepath.Join(dir, "testdata", filepath.Join(elem...))
		}
	}
	t.Fatalf("no go.mod above the working directory: %v", err)
	return ""
}

// Corpus lists the .spv files under the folders in SINTER_CORPUS. These are
// other projects' modules, which the repository does not hold, so the test is
// skipped where there are none.
func Corpus(t testing.TB) []string {
	t.Helper()
	var files []string
	for _, root := range filepath.SplitList(os.Getenv("SINTER_CORPUS")) {
		err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(path, ".spv") {
				files = append(files, path)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if len(files) == 0 {
		t.Skip("SINTER_CORPUS names no folder of modules")
	}
	return files
}
