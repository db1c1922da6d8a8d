package reflect_test

import (
	"fmt"
	"log"
	"os"

	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
)

func load(name string) *spirv.Module {
	data, err := os.ReadFile("../testdata/cases/" + name)
	if err != nil {
		log.Fatal(err)
	}
	m, err := spirv.Parse(name, data)
	if err != nil {
		log.Fatal(err)
	}
	return m
}

func ExampleOf() {
	m, err := reflect.Of(load("runtime-array-tail/shader.spv"))
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range m.EntryPoints[0].Resources {
		fmt.Printf("set %d binding %d: %s, %v, %v\n", r.Set, r.Binding, r.Name, r.Descriptor, r.Access)
	}
	// Unordered output:
	// set 0 binding 0: pool, STORAGE_BUFFER, read
	// set 0 binding 1: totals, STORAGE_BUFFER, read-write
	// set 0 binding 2: points, STORAGE_BUFFER, write
}

func ExampleMerge() {
	var stages []*reflect.EntryPoint
	for _, name := range []string{"vs.spv", "fs.spv"} {
		m, err := reflect.Of(load("push-constant-ranges/" + name))
		if err != nil {
			log.Fatal(err)
		}
		stages = append(stages, &m.EntryPoints[0])
	}
	layout, err := reflect.Merge(stages...)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%+v\n", layout.PushRanges)
	// Output: [{Stages:vertex Offset:0 Size:20} {Stages:fragment Offset:24 Size:20}]
}

func ExampleWith() {
	m := load("spec-array-overlap/plain.spv")
	overrides, err := reflect.ParseOverrides(m, "TAPS=7")
	if err != nil {
		log.Fatal(err)
	}
	_, err = reflect.With(m, overrides)
	fmt.Println(err)
	// Output: spec-array-overlap/plain.spv: set 0 binding 0 (kernel): weight (ends at 28) overlaps gain (offset 24); specialising never moves an offset, so put the array last
}
