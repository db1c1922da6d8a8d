package sinter

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/sinter/sinter/"

// levels lists packages from the bottom up. Each may depend, directly or through
// others, only on those in earlier rows. Every public package has a level, and so
// does each part of the material system that imports another.
var levels = [][]string{
	{"spirv", "shaders", "shaders/scene", "vulkan/state", "assets", "gogen/cpu"},
	{"internal/spv"},
	{"reflect", "glsl", "dxbc", "texture", "shaderlink/internal/upgrade"},
	{"shaderlink/internal/specialize"},
	{"shaderlink", "vulkan"},

	// From files to linked materials, with no device.
	{parts + "fault"},
	{parts + "pack", parts + "values", parts + "alphaflow", parts + "semantics", parts + "inputflow", parts + "pointsize"},
	{parts + "source"},
	{parts + "toml", parts + "declare", parts + "tabulate"},
	{"materialsystem/material"},

	// From linked materials to the device.
	{"gltf", parts + "snapshot", parts + "shared"},
	{parts + "pipelines"},
	{parts + "store"},
	{parts + "reload"},
	{"materialsystem", "gogen"},
	{"forward", "inspect"},
}

const parts = "materialsystem/internal/"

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

func isOurs(pkg string) bool { return strings.HasPrefix(pkg, "./") }

func TestImportsPointDownward(t *testing.T) {
	for _, pkg := range goList(t, "-f", `{{if ne .Name "main"}}{{.ImportPath}}{{end}}`, "./...") {
		isInternal := strings.Contains(pkg, "/internal/")
		isPart := strings.HasPrefix(pkg, "./"+parts)
		level := levelOf(pkg)
		if !isOurs(pkg) || isInternal && !isPart && level < 0 {
			continue
		}
		deps := goList(t, "-f", `{{join .Deps " "}}`, pkg)
		if level < 0 {
			if !isPart || slices.ContainsFunc(deps, isOurs) {
				t.Errorf("%s has no level", pkg)
			}
			continue
		}
		for _, dep := range deps {
			if levelOf(dep) >= level || strings.Contains(dep, "glfw") || dep == "./glsl" || dep == "./dxbc" || dep == "testing" {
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
	pure := []string{"./spirv", "./dxbc", "./reflect", "./shaderlink", "./texture", "./gltf", "./vulkan/state", "./materialsystem/material", "./gogen/...", "./shaders/..."}
	if withCgo := goList(t, append([]string{"-deps", "-f", "{{if and .CgoFiles (not .Standard)}}{{.ImportPath}}{{end}}"}, pure...)...); len(withCgo) > 0 {
		t.Errorf("cgo is reached through %v", withCgo)
	}
}

// A game pays for a web server only if it imports the inspector.
func TestOnlyTheInspectorBringsHTTP(t *testing.T) {
	const usesHTTP = `{{$name := .ImportPath}}{{range .%s}}{{if eq . "net/http"}}{{$name}}{{end}}{{end}}`
	for field, want := range map[string][]string{"Imports": {"./inspect"}, "Deps": {"./cmd/demo", "./inspect"}} {
		if got := goList(t, "-f", fmt.Sprintf(usesHTTP, field), "./..."); !slices.Equal(got, want) {
			t.Errorf("net/http is among the %s of %v; want only %v", field, got, want)
		}
	}
}
