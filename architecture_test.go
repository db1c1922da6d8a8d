package sinter

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/sinter/sinter/"

// levels lists the public packages from the bottom up. Each may depend, directly
// or through internal packages, only on those in earlier rows.
var levels = [][]string{
	{"spirv", "shaders", "shaders/scene", "vulkan/state", "assets", "gogen/cpu"},
	{"reflect", "glsl", "texture"},
	{"shaderlink", "vulkan"},
	{"materialsystem/material"},
	{"materialsystem", "gogen"},
}

func goList(t *testing.T, args ...string) []string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=1"), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Fields(strings.ReplaceAll(string(out), module, "./"))
}

func levelOf(pkg string) int {
	return slices.IndexFunc(levels, func(row []string) bool {
		return slices.ContainsFunc(row, func(name string) bool { return pkg == "./"+name })
	})
}

func TestImportsPointDownward(t *testing.T) {
	for _, pkg := range goList(t, "-f", `{{if ne .Name "main"}}{{.ImportPath}}{{end}}`, "./...") {
		if strings.Contains(pkg, "/internal/") || !strings.HasPrefix(pkg, "./") {
			continue
		}
		if levelOf(pkg) < 0 {
			t.Errorf("%s is public, and has no level", pkg)
		}
		for _, dep := range goList(t, "-f", `{{join .Deps " "}}`, pkg) {
			if levelOf(dep) >= levelOf(pkg) || strings.Contains(dep, "glfw") || dep == "./glsl" || dep == "testing" {
				t.Errorf("%s depends on %s", pkg, dep)
			}
		}
	}
}

func TestOnlyTheDemoNeedsAWindowSystem(t *testing.T) {
	if slices.ContainsFunc(goList(t, "-deps", "./cmd/sinter"), func(dep string) bool { return strings.Contains(dep, "glfw") }) {
		t.Error("cmd/sinter depends on GLFW")
	}
}

func TestGPUFreePackagesNeedNoCgo(t *testing.T) {
	pure := []string{"./spirv", "./reflect", "./shaderlink", "./texture", "./vulkan/state", "./materialsystem/material", "./gogen/...", "./shaders/..."}
	if withCgo := goList(t, append([]string{"-deps", "-f", "{{if and .CgoFiles (not .Standard)}}{{.ImportPath}}{{end}}"}, pure...)...); len(withCgo) > 0 {
		t.Errorf("cgo is reached through %v", withCgo)
	}
}
