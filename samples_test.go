package sinter

import (
	"context"
	"io/fs"
	"os"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/spirv"
	"github.com/sinter/sinter/vulkan"
)

// These are the manual's samples that no runnable example holds. They are here
// to be compiled, so that they cannot fall behind the API.

func _(data []byte, libs []*shaderlink.Unit) (*spirv.Module, error) {
	module, err := spirv.Parse("lit.spv", data)
	use(err)
	main, err := shaderlink.Prepare(module)
	use(err)
	linked, err := shaderlink.Link(main, libs...)
	return linked, err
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
	module, err := spirv.Parse("lit.frag.spv", data)
	use(err)
	reflected, err := reflect.Of(module)
	use(err)
	fragment, err := reflected.EntryPoint("main", reflect.StageFragment)
	use(err)
	layout, err := reflect.Merge(vertex, fragment)
	use(err)
	attributes, err := vertex.Attributes()
	use(layout, attributes, err)
}

func _(forward *materialsystem.Pass, model mgl32.Mat4, recorder *vulkan.Recorder, instance *materialsystem.Instance) {
	pass := forward
	if model.Det() < 0 {
		pass = forward.Mirrored()
	}
	draw, err := pass.Bind(recorder, instance)
	use(draw, err)
}

func _(frame *scene.Frame, position, direction, candela [3]float32) {
	fits := frame.AddSpot(scene.Spot{Position: position, Direction: direction, Color: candela, InnerAngle: 0.3, OuterAngle: 0.5})
	use(fits)
}

func use(...any) {}

func _(pass *materialsystem.Pass, instance *materialsystem.Instance, rowsOf map[materialsystem.Batch][]uint32) error {
	batch, err := pass.Batch(instance)
	if err != nil {
		return err
	}
	rowsOf[batch] = append(rowsOf[batch], instance.Row())
	return nil
}

func _(ctx context.Context, system *materialsystem.System, passes []*materialsystem.Pass) error {
	err := system.Merge(ctx, materialsystem.MergeDesc{
		Template: "sinter/lit",
		Layers:   []material.Layer{{Shader: "sinter/pbr"}, {Shader: "sinter/rust"}, {Shader: "sinter/snow"}},
		Files:    []string{"materials/marble.toml"},
		Passes:   passes,
	})
	return err
}

func _(device *vulkan.Device, vertices, indices *vulkan.Buffer, steel *materialsystem.Instance, model, moved mgl32.Mat4,
	recorder *vulkan.Recorder, pass *materialsystem.Pass, frameSet *vulkan.DescriptorSet,
) error {
	list, err := materialsystem.NewDrawList[scene.Instance](device, materialsystem.DrawListOptions{})
	if err != nil {
		return err
	}
	defer list.Close()
	crate := &materialsystem.Mesh{
		Vertices:  []materialsystem.MeshBuffer{{Handle: vertices.Handle()}},
		Indices:   materialsystem.MeshBuffer{Handle: indices.Handle()},
		IndexType: vulkan.Index32,
		Count:     36,
	}
	id := list.Add(materialsystem.Object[scene.Instance]{Instance: steel, Mesh: crate, Data: scene.Instance{Model: model}})

	list.SetData(id, scene.Instance{Model: moved})
	err = list.Record(recorder, pass, func(r *vulkan.Recorder) { r.BindSet(0, frameSet) })
	return err
}
