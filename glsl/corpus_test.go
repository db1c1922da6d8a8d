package glsl_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/internal/oracle"
)

// TestCorpus compiles the GLSL beside each of the corpus's modules. It starts
// over a thousand programs, so it runs only on request.
func TestCorpus(t *testing.T) {
	if os.Getenv("SINTER_LONG") == "" {
		t.Skip("set SINTER_LONG=1 to run it")
	}
	c, glslc, validator := newCompiler(t, glsl.Options{}), oracle.Path(t, "glslc"), oracle.Path(t, "spirv-val")
	for _, module := range oracle.Corpus(t) {
		source := strings.TrimSuffix(module, ".spv")
		if text, err := os.ReadFile(source); err != nil || !strings.Contains(string(text), "#version") {
			continue
		}
		t.Run(filepath.Join(filepath.Base(filepath.Dir(source)), filepath.Base(source)), func(t *testing.T) {
			t.Parallel()
			m, err := c.CompileFile(source)
			if err != nil {
				if _, peerErr := oracle.Run(t, nil, glslc, "--target-env=vulkan1.2", "-o", "-", source); peerErr != nil {
					t.Skip("glslc refuses it too")
				}
				t.Fatal(err)
			}
			// Some of these shaders are newer than the oldest validator.
			if _, err := oracle.Run(t, m.Bytes(), validator, "--scalar-block-layout", "--target-env", "spv"+m.Version().String(), "-"); err != nil {
				t.Fatal(err)
			}
		})
	}
}
