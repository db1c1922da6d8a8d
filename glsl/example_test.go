package glsl_test

import (
	"errors"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/sinter/sinter/glsl"
)

func ExampleCompiler_Compile() {
	compiler, err := glsl.New(glsl.Options{})
	if err != nil {
		log.Fatal(err)
	}
	sources := fstest.MapFS{ // or os.DirFS, or an embed.FS
		"tint.glsl": {Data: []byte(`#version 450
			#include <sinter/surface.glsl>
			float fbm(vec3 p); // no body: linked from a library
			void surface(inout Surface s) { s.baseColor *= fbm(s.position); }`)},
		"typo.glsl": {Data: []byte(`#version 450
			float f(float amount) { return amuont; }`)},
	}
	for _, name := range []string{"tint.glsl", "typo.glsl"} {
		module, err := compiler.Compile(sources, name)
		if faults, ok := errors.AsType[glsl.ErrorList](err); ok {
			fmt.Println(faults[0].File, "line", faults[0].Line, faults[0].Message)
		} else if err == nil {
			fmt.Println(module.Name(), "is SPIR-V", module.Version())
		}
	}
	// Output:
	// tint.glsl is SPIR-V 1.3
	// typo.glsl line 2 'amuont' : undeclared identifier
}
