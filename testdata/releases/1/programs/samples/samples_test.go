package sinter

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"unsafe"

	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
	"github.com/sinter/sinter/vulkan"
)

// These are the manual's samples that no runnable example holds. They are here
// to be compiled, so that they cannot fall behind the API.

func _(data []byte, libs []*shaderlink.Unit) (*spirv.Module, error) {
	module, parseErr := spirv.Parse("lit.spv", data)
	main, prepareErr := shaderlink.Prepare(module)
	linked, linkErr := shaderlink.Link(main, libs...)
	return linked, errors.Join(parseErr, prepareErr, linkErr)
}

func _(lit *spirv.Module) (*spirv.Module, error) {
	plain, err := shaderlink.Specialize(lit, shaderlink.Specialization{
		Values: map[string]any{"DETAIL": false, "1": 8},
	})
	return plain, err
}

func _() (*spirv.Module, error) {
	compiler, err := glsl.New(glsl.Options{})
	if err != nil {
		return nil, err
	}
	module, err := compiler.Compile(os.DirFS("shaders"), "rust.glsl")
	return module, err
}

func _(ctx context.Context, game []byte, winter fs.FS) (fs.FS, *material.Material, error) {
	pack, err := material.ReadPack(game)
	if err != nil {
		return nil, nil, err
	}
	loader := material.NewLoader(pack, material.Options{})
	steel, err := loader.Load(ctx, "rusty_steel")
	files := material.Overlay(pack, winter, os.DirFS("local"))
	return files, steel, err
}

func _(getInstanceProcAddr unsafe.Pointer, instance, physical, logical *struct{}) (*vulkan.Device, error) {
	device, err := vulkan.Adopt(vulkan.Host{
		GetInstanceProcAddr: getInstanceProcAddr,
		Instance:            uintptr(unsafe.Pointer(instance)),
		PhysicalDevice:      uintptr(unsafe.Pointer(physical)),
		Device:              uintptr(unsafe.Pointer(logical)),
		Version:             vulkan.Vulkan11,
		Features:            []string{"samplerAnisotropy"},
		Extensions:          []string{"VK_EXT_debug_utils"},
	})
	return device, err
}

func _(device *vulkan.Device, frame, completed uint64, commandBuffer uintptr) error {
	err := device.BeginFrame(frame, completed)
	if err != nil {
		return err
	}
	err = device.RecordUploads(commandBuffer)
	return err
}

func _(data []byte, vertex *reflect.EntryPoint) {
	m, err := spirv.Parse("lit.frag.spv", data)
	use(err)
	r, err := reflect.Of(m)
	use(err)
	fragment, err := r.EntryPoint("main", reflect.StageFragment)
	use(err)
	layout, err := reflect.Merge(vertex, fragment)
	use(err)
	attributes, err := vertex.Attributes()
	use(layout, attributes, err)
}

func use(...any) {}
