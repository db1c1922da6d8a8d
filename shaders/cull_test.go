package shaders_test

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/sinter/sinter/materialsystem/material"
)

// Pipelines are keyed by their code, so this is what lets such materials share one.
func TestCullingDoesNotChangeTheCode(t *testing.T) {
	for _, template := range []string{"sinter/lit", "sinter/unlit"} {
		codes := map[string]bool{}
		for _, cull := range []string{"back", "front", "none"} {
			text := fmt.Sprintf("template = %q\nstate = { cull = %q }\nlayer = [{ shader = 'sinter/pbr' }, { shader = 'sinter/cutout' }]", template, cull)
			m, err := material.NewLoader(fstest.MapFS{"m.toml": {Data: []byte(text)}}, material.Options{}).Load(t.Context(), "m.toml")
			if err != nil {
				t.Fatal(err)
			}
			code := ""
			for _, pass := range m.Passes {
				for _, stage := range pass.Stages {
					code += string(stage.Fingerprint[:])
				}
			}
			codes[code] = true
		}
		if len(codes) != 1 {
			t.Errorf("%s links in %d ways", template, len(codes))
		}
	}
}
