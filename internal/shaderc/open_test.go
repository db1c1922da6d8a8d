package shaderc

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/installed"
)

func TestGlslcIsKnownByAnySpelling(t *testing.T) {
	for _, name := range []string{"glslc", "glslc.exe", "GLSLC.EXE", "Glslc.Exe"} {
		dir := t.TempDir()
		for _, file := range []string{name, name + ".exe"} {
			if err := os.WriteFile(filepath.Join(dir, file), nil, 0o755); err != nil {
				t.Fatal(err)
			}
		}
		library, err := Open(filepath.Join(dir, name))
		if err != nil || library.InProcess() {
			t.Errorf("%s was not taken for the program: %v", name, err)
		}
	}
}

func TestNoPlaceDependsOnTheCurrentFolder(t *testing.T) {
	for _, value := range []string{"", ".", "sdk"} {
		for _, variable := range []string{"VULKAN_SDK", "SINTER_TOOLS", "HOME", "XDG_CACHE_HOME", "LocalAppData"} {
			t.Setenv(variable, value)
		}
		for _, name := range systemNames() {
			if !installed.IsBare(name) && !filepath.IsAbs(name) && !strings.HasPrefix(name, "/") {
				t.Errorf("with folders named %q, %s is tried", value, name)
			}
		}
	}
}
