package glsl_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/spirv"
)

// TestCorpus compiles the GLSL beside each of the corpus's modules, and links it alone.
func TestCorpus(t *testing.T) {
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
			for env, m := range map[string]*spirv.Module{"spv" + m.Version().String(): m, oracle.TargetEnv(m.Version()): link(t, m)} {
				if _, err := oracle.Run(t, m.Bytes(), validator, "--scalar-block-layout", "--target-env", env, "-"); err != nil {
					t.Fatal(env, err)
				}
			}
		})
	}
}
