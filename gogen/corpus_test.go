package gogen_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"testing"

	"github.com/sinter/sinter/gogen"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/spirv"
)

var buildAll = flag.Bool("build-all", false, "compile and vet the Go for every public module, not a sample")

var refusal = regexp.MustCompile(`ray tracing|subgroups|buffer addresses|untyped pointers|vendor extensions|the (Mesh|Task)\w+ stage`)

// Every public module generates or is refused for a feature that the manual lists.
func TestPublicModules(t *testing.T) {
	const perPackage = 40
	var accepted []*spirv.Module
	refused := map[string]int{}
	for _, path := range oracle.Corpus(t) {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		m, err := spirv.Parse(path, data)
		if err != nil {
			refused["not SPIR-V"]++
			continue
		}
		if _, err := gogen.Generate(gogen.File{Package: "p", Modules: []*spirv.Module{m}}); err == nil {
			accepted = append(accepted, m)
		} else if cause := refusal.FindString(err.Error()); cause != "" {
			refused[cause]++
		} else {
			t.Error(err)
		}
	}
	t.Logf("%d generate; refused: %v", len(accepted), refused)

	step := 1
	if !*buildAll {
		step = len(accepted)/perPackage + 1
	}
	packages := map[string][]*spirv.Module{}
	for i := 0; i < len(accepted); i += step {
		name := fmt.Sprint("p", i/step/perPackage)
		packages[name] = append(packages[name], accepted[i])
	}
	w := newWorkspace(t)
	for name, modules := range packages {
		w.write("public/"+name+"/gen.go", generate(t, gogen.File{Package: name, Modules: modules}))
	}
	w.run("build", "./public/...")
	w.run("vet", "./public/...")
}
