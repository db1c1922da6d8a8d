package shaderlink_test

import (
	"fmt"
	"log"
	"os"

	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

func ExampleLink() {
	prepare := func(name string) *shaderlink.Unit {
		data, err := os.ReadFile("../testdata/cases/link-glslang-library/" + name)
		if err != nil {
			log.Fatal(err)
		}
		module, err := spirv.Parse(name, data)
		if err != nil {
			log.Fatal(err)
		}
		unit, err := shaderlink.Prepare(module)
		if err != nil {
			log.Fatal(err)
		}
		return unit
	}
	main, lib := prepare("main.spv"), prepare("lib.spv")

	_, err := shaderlink.Link(main)
	fmt.Println(err)

	linked, err := shaderlink.Link(main, lib)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(linked.Functions()), "functions")
	// Output:
	// main.spv: unresolved import "scale"; add a module that exports it
	// 2 functions
}
