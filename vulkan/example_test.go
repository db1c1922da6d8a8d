package vulkan_test

import (
	_ "embed"
	"fmt"
	"log"

	"github.com/sinter/sinter/spirv"
	"github.com/sinter/sinter/vulkan"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// A pipeline and its layout come from the module alone.
func Example() {
	device := must(vulkan.Open(vulkan.Config{}))
	defer device.Close()

	module := must(spirv.Parse("square.spv", squareSPV))
	pipeline := must(device.NewComputePipeline(vulkan.ComputeDesc{Shader: vulkan.Shader{Module: module}}))
	defer pipeline.Close()

	numbers := must(device.NewBuffer(vulkan.BufferDesc{Usage: vulkan.StorageUsage, Data: vulkan.Bytes([]int32{1, 2, 3, 4})}))
	defer numbers.Close()
	set := must(pipeline.Layout().NewSet(0, "numbers", vulkan.Write{Binding: 0, Resource: numbers.Range(0, 0)}))
	defer set.Close()

	if err := device.Submit(func(r *vulkan.Recorder) error {
		r.BindPipeline(pipeline)
		r.BindSet(0, set)
		r.Dispatch(4, 1, 1)
		return nil
	}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(vulkan.Values[int32](must(numbers.Read())))
	// Output: [1 4 9 16]
}

//go:generate glslangValidator -V -o testdata/square.spv testdata/square.comp
//go:embed testdata/square.spv
var squareSPV []byte
