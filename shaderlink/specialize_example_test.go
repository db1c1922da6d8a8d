package shaderlink_test

import (
	"fmt"
	"log"
	"os"

	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

func ExampleSpecialize() {
	// It declares: uniform sampler2D maps[SHADOWS ? LAMPS * 2 + 1 : 1];
	data, err := os.ReadFile("../testdata/cases/spec-op-array-size/shader.spv")
	if err != nil {
		log.Fatal(err)
	}
	general, err := spirv.Parse("shader.spv", data)
	if err != nil {
		log.Fatal(err)
	}
	special, err := shaderlink.Specialize(general, shaderlink.Specialization{
		Values: map[string]any{"LAMPS": 9},
		Freeze: true,
	})
	if err != nil {
		log.Fatal(err)
	}
	needs, err := reflect.Of(special)
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range needs.Resources {
		if r.Name == "maps" {
			fmt.Println(r.Count, "maps,", len(needs.Constants), "constants left")
		}
	}
	// Output: 19 maps, 0 constants left
}
